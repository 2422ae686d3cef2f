from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# These need other environments or browsers, so they run only when named.
collect_ignore = ["hosts", "browser/lesson_pages.py", "browser/other_browsers.py"]
