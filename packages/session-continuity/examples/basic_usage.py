"""Check the gap, then record that the user has spoken."""

from session_continuity import SessionContinuityDetector

detector = SessionContinuityDetector()
status = detector.check_continuity()
print(status.status_label, status.suggested_greeting)
detector.record_message()
