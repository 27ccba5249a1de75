"""The Activity tab: its routes, and in `page/` what runs in the browser."""
