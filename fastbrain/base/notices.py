"""What a person would want to be told in passing. The commands print it; the API only logs it."""

import logging

notices = logging.getLogger("fastbrain.notices")
