"""What this build was made from. setup.py supplies the values."""

cdef extern from *:
    const unsigned int TW_FINGERPRINT
    const bint TW_BOUNDS_CHECKED

FINGERPRINT = TW_FINGERPRINT
BOUNDS_CHECKED = TW_BOUNDS_CHECKED
