"""Hide the contact details in an answer before it is quoted."""

import regex

EMAIL = r"[\pL\pM\pN._%+'-]+[@＠][\pL\pM\pN-]+(?:\.[\pL\pM\pN-]+)+"
LINK = r"(?i:(?:https?|ftp)://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]']"
ADDRESS_SIGN = r"[@＠]|://|(?i:www\.)"
"""What each of them holds, for Arrow to find."""

_SPELLED_EMAIL = r"[\w.+-]+(?: @ ?|@ | ?[(\[](?i:at|arroba)[)\]] ?)[\w-]+(?:(?:\.| ?[(\[](?i:dot)[)\]] ?)[\w-]+)+"
_SLIPPED_EMAIL = r"[\w.+-]+(?:@\w[\w-]+(?:,(?i:com|org|net)\b)?|(?i: at [\w-]+(?: dot \w+)+))"
# Without "www" or a path, only a common ending tells a site from "data.table" or a missing space.
_ENDINGS = "(?i:com|org|net|edu|gov|info|biz)|io|eu|uk|es|cat|fr|de|nl|pt|br|mx|ar|ch|ca|au|co|app|dev"
_ENDINGS += "|ru|jp|cn|kr|pl|cz|dk|nz|za|xyz"
_SITE = rf"(?:[A-Za-z0-9-]+\.)+(?:(?:{_ENDINGS})(?![A-Za-z0-9])|[a-z]{{2}}(?=/\w))(?:/[^\s<>\"]*[\w/])?"
_ADDRESSES = regex.compile(
    rf"{LINK}|(?<![\w.%+'-])(?P<email>{EMAIL}|{_SPELLED_EMAIL}|{_SLIPPED_EMAIL})|(?<![A-Za-z0-9-]\.?){_SITE}",
)
_DIGITS = regex.compile(r"(?:[+(]{1,2} ?)?\d(?:[\p{Zs}\p{Pd}./()]{0,3}\d){6,}")
_NOT_A_PHONE = regex.compile(
    r"(?:(?:19|20)\d\d[ /\p{Pd}]*){2,}"  # years
    r"|\d\d?([./-])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([./-])\d\d?\2\d\d?"  # a date
    r"|\d{1,3}(?:[. ]\d00)(?:[. ]000)+"  # a round amount
    r"|\d\d?\.\d\d ?\p{Pd} ?\d\d?\.\d\d"  # opening hours
)


def mask(text: str) -> str:
    """Replace e-mail addresses, web addresses and phone numbers by a word in brackets.

    A phone number is any run of seven digits or more that is not a date, a span of years or hours, or a round
    amount. Names of people and postal addresses are not found.

    Examples
    --------
    >>> mask("Write to ana@example.org or call +34 600 123 456, see www.example.org/ana.")
    'Write to [e-mail] or call [phone], see [link].'
    """
    text = _ADDRESSES.sub(lambda found: "[e-mail]" if found["email"] else "[link]", text)
    return _DIGITS.sub(lambda found: found[0] if _NOT_A_PHONE.fullmatch(found[0].lstrip("(")) else "[phone]", text)
