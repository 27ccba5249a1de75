"""What the plugins' tabs in Hermes' dashboard share. `page/` is the part that runs in the browser."""
