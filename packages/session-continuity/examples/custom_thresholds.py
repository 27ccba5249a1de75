"""Another program's own clock, with shorter thresholds and English greetings."""

from session_continuity import SessionContinuityDetector

detector = SessionContinuityDetector(
    gap_threshold_hours=1, fresh_threshold_hours=6, memory_key_prefix="my_app", language="en"
)
status = detector.check_continuity()
print(status.status_label, f"({status.gap_hours:.1f} h)", status.suggested_greeting)
detector.record_message()
