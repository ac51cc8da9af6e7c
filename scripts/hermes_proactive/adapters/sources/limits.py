"""How much a source reads. Past a limit, that one item is skipped and reported."""

KB = 1024
MB = 1024 * KB

MAIL_BYTES = 80 * MB  # a 50 MB attachment takes about 69 MB in a mail
HEADER_BYTES = MB // 2
TEXT_BYTES = 2 * MB  # the exception: a longer body is cut here, and the mail is read
MIME_DEPTH = 30
MIME_PARTS = 1000
MIME_PARAMETERS = 100
RECIPIENTS = 2000

CALENDAR_BYTES = 50 * MB
EVENT_BYTES = 5 * MB  # one event or series, with its exceptions
OCCURRENCES_A_DAY = 48  # of one series
RECURRENCE_STEPS = 100_000  # repetitions between the start of a series and the horizon
