"""Bytes to text."""

lazy import chardet

_ASCII = bytes(range(128))


def encoding_of(sample: bytes, declared: str | None = None) -> str:
    """UTF-8 if that is what it mostly is, whatever it declares."""
    text = sample.decode("utf-8", "replace")
    errors = text.count("\ufffd") - sample.count("\ufffd".encode())
    mostly = not errors or errors * 3 <= len(sample.translate(None, _ASCII))
    if mostly and sample.count(0) * 4 <= len(sample):
        return "utf-8-sig"
    if declared and b"\0" not in sample:
        return declared
    start = max(text.find("\ufffd") - 1000, 0) // 4 * 4
    guess = chardet.detect(
        sample[start : start + 8192],
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
    )
    # A few accents are too little to go on, and Western European is by far the likeliest.
    return guess["encoding"] if guess["encoding"] and guess["confidence"] > 0.05 else "cp1252"


def decode(data: bytes, declared: str | None = None) -> str:
    return data.decode(encoding_of(data, declared), "replace")
