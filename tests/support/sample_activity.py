"""A few weeks of someone's sessions, for the Activity tab."""

import random
import time

from .history import chat

DAY = 86400


def add_weeks(db, *, streak, days=30):
    """The last `streak` days are active, and the one before them is not."""
    rng = random.Random(1)
    midnight = time.time() // DAY * DAY
    for age in range(1, days):
        if (age > streak + 1 and rng.random() < 0.25) or age == streak + 1:
            continue
        for hour in rng.sample([8, 9, 10, 13, 14, 15, 20, 21], k=rng.randint(1, 4)):
            began = midnight - age * DAY + hour * 3600 + rng.randint(0, 2400)
            session_id = db.add(f"day{age}-{hour}", at=began, title=f"Garden notes, part {age}.{hour}")
            db.append(session_id, chat(*["Add to the garden notes"] * rng.randint(1, 9)), at=began, step=200)
