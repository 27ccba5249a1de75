// Generated from the routes by `nox -s docs`.

export type WhoQuery = {
  person?: string;
};

export type PersonStatus = {
  person: string;
  people: Array<string>;
  label: string;
  gap: string;
  last_spoke: string;
  last_note: string;
};

export type MapQuery = {
  person?: string;
  days?: number;
};

export type MapDay = {
  date: string;
  minutes_by_hour: Array<number>;
  active_seconds: number;
};

export type ActivityMap = {
  days: Array<MapDay>;
  zone: string;
  current_streak: number;
  active_seconds: number;
};

export type Reads = {
  "standing": { asked: WhoQuery; reply: PersonStatus };
  "activity": { asked: MapQuery; reply: ActivityMap };
};

export type Writes = {
};
