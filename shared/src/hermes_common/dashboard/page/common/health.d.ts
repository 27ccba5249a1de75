// Generated from the routes by `nox -s docs`.

export type LastError = {
  at: number;
  message: string;
};

export type Health = {
  name: string;
  version: string;
  home: string;
  plugin_path: string | null;
  installed_version: string | null;
  enabled: boolean;
  data_path: string;
  history: string;
  settings: Record<string, unknown>;
  last_hook_at: number | null;
  last_error: LastError | null;
  problems: Array<string>;
  details: Record<string, string>;
};
