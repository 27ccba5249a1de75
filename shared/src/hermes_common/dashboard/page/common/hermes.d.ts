// What Hermes' dashboard gives a plugin. Only what the tabs use is here.
import type * as React from "react";

type Like<Tag extends React.ElementType, More = unknown> = React.FC<React.ComponentProps<Tag> & More>;

export type Tone = "outline" | "secondary" | "success" | "warning" | "destructive";

export interface Components {
  Badge: Like<"span", { tone?: Tone }>;
  Button: Like<"button", { size?: "sm"; outlined?: boolean; ghost?: boolean; destructive?: boolean }>;
  Card: Like<"div">;
  CardContent: Like<"div">;
  CardHeader: Like<"div">;
  CardTitle: Like<"h3">;
  Checkbox: Like<"button", { checked: boolean; onCheckedChange: (checked: boolean) => void }>;
  Input: Like<"input">;
  Label: Like<"label">;
  TabsList: Like<"div">;
  TabsTrigger: Like<"button", { active: boolean; value: string }>;
}

declare global {
  interface Window {
    __HERMES_BASE_PATH__?: string;
    __HERMES_PLUGINS__: { register(name: string, page: React.FC): void };
    __HERMES_PLUGIN_SDK__: {
      React: typeof React;
      components: Components;
      fetchJSON(url: string, init?: RequestInit): Promise<unknown>;
    };
  }
}
