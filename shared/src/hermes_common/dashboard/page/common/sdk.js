// The dashboard's own React and components, so that a tab follows its theme.
const sdk = window.__HERMES_PLUGIN_SDK__;

export const h = sdk.React.createElement;
export const { Fragment, useCallback, useEffect, useId, useRef, useState, useSyncExternalStore } = sdk.React;
export const { Badge, Button, Card, CardContent, CardHeader, CardTitle } = sdk.components;
export const { Checkbox, Input, Label, TabsList, TabsTrigger } = sdk.components;
