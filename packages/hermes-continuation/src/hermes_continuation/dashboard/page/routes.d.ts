// Generated from the routes by `nox -s docs`.

export type PacketsQuery = {
  page?: number;
  place?: string;
};

export type Whereabouts = {
  kind: "project" | "chat";
  name: string;
  folder: string;
};

export type PacketSummary = {
  id: string;
  created_at: number;
  goal: string;
  where: Whereabouts;
  standing: "waiting" | "assigned" | "received" | "replaced" | "withdrawn" | "expired" | "auto_resume_off" | "edited" | "file_only";
  file: "sound" | "gone" | "damaged";
  received_by: string | null;
  continues: string | null;
};

export type PacketPage = {
  packets: Array<PacketSummary>;
  has_more: boolean;
};

export type PageQuery = {
  page?: number;
};

export type KnownPlace = {
  id: string;
  where: Whereabouts;
};

export type PlacePage = {
  places: Array<KnownPlace>;
  has_more: boolean;
};

export type RecentSession = {
  id: string;
  about: string;
  active_at: number;
  where: Whereabouts;
};

export type SessionPage = {
  sessions: Array<RecentSession>;
  has_more: boolean;
};

export type PacketQuery = {
  packet_id: string;
};

export type Provenance = {
  session_id: string;
  title: string;
  agent: string;
  has_session: boolean;
};

export type BriefLine = {
  id: string;
  part: "goal" | "rule" | "open" | "plan" | "decision" | "fact" | "dead_end" | "next_step" | "todo" | "focus" | "done" | "check" | "claim" | "action";
  text: string;
  by: "user" | "agent" | "model" | "pattern" | "command" | "unknown";
  status: string;
  remark: string;
};

export type DroppedFinding = {
  kind: string;
  text: string;
  reason: string;
};

export type ShownBrief = {
  origin: Provenance;
  old_schema: string;
  model_problem: string;
  unread: number;
  has_damage: boolean;
  lines: Array<BriefLine>;
  dropped: Array<DroppedFinding>;
  prompt: string;
};

export type PacketView = {
  summary: PacketSummary;
  chain: Array<PacketSummary>;
  can_be_amended: boolean;
  brief: ShownBrief | null;
};

export type LineQuery = {
  packet_id: string;
  line_id: string;
};

export type Stretch = {
  text: string;
  is_quoted: boolean;
};

export type Passage = {
  speaker: "user" | "agent" | "task" | "command";
  at: number;
  stretches: Array<Stretch>;
  output: string;
  session_id: string;
  agent: string;
};

export type LineSource = {
  passages: Array<Passage>;
  lack: "" | "typed" | "uncited" | "session_gone" | "elsewhere" | "message_gone";
};

export type Reads = {
  "packets": { asked: PacketsQuery; reply: PacketPage };
  "places": { asked: PageQuery; reply: PlacePage };
  "files": { asked: PageQuery; reply: PacketPage };
  "sessions": { asked: PageQuery; reply: SessionPage };
  "packet": { asked: PacketQuery; reply: PacketView };
  "source": { asked: LineQuery; reply: LineSource };
};

export type NewHandoff = {
  session_id: string;
  with_model: boolean;
};

export type NewRule = {
  packet_id: string;
  text: string;
};

export type Writes = {
  "create": { asked: NewHandoff; reply: PacketView };
  "add-rule": { asked: NewRule; reply: PacketView };
  "drop-rule": { asked: LineQuery; reply: PacketView };
  "withdraw": { asked: PacketQuery; reply: PacketView };
};
