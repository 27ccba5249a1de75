"""What was done, by day and project. Pure: it is given the conversations and the time zone."""
