"""The argument forms and report shapes of 0.3, which callers still rely on."""
