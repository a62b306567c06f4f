"""Messages, numbers and dates in the language that is being written. Users' text is only ever a value."""

from datetime import date

from chimap.translation.catalogue import active

# Unicode's name for each of the English formats.
_SKELETONS = {"%B %Y": "yMMMM", "%b %Y": "yMMM", "%d %b %Y": "yMMMd"}


def mark(message: str) -> str:
    """Put a message in the catalogues. It is translated where it is used."""
    return message


def tr(message: str, /, *unnamed: object, **values: object) -> str:
    """Translate a message and, if there are values, fill it. A number with a format gets the language's marks."""
    if (catalogue := active.get()) is None:
        return message.format(*unnamed, **values) if unnamed or values else message
    message = catalogue.forms.get((None, message), (message,))[0]
    return catalogue.vformat(message, unnamed, values) if unnamed or values else message


def trc(context: str, message: str) -> str:
    """Translate a message that means something of its own in a context."""
    return catalogue.forms.get((context, message), (message,))[0] if (catalogue := active.get()) else message


def trn(one: str, several: str, count: int, /, **values: object) -> str:
    """Translate the form of a message that suits a `count`, and fill it with that and the other values."""
    english, catalogue = one if count == 1 else several, active.get()
    if catalogue is None:
        return english.format(count=count, **values)
    forms = catalogue.forms.get((None, one))
    return catalogue.format(forms[catalogue.plural(int(count))] if forms else english, count=count, **values)


def labelled(label: object, text: object) -> str:
    """Two texts with a colon between them."""
    return tr("{label}: {text}", label=label, text=text)


def figure(number: float, form: str) -> str:
    """A number in one of Python's formats."""
    return catalogue.format_field(number, form) if (catalogue := active.get()) else format(number, form)


def dated(day: date, form: str) -> str:
    """A month alone, "%B", or a date in one of a few formats."""
    if (catalogue := active.get()) is None:
        return day.strftime(form)
    from babel.dates import format_date

    pattern = "LLLL" if form == "%B" else catalogue.locale.datetime_skeletons[_SKELETONS[form]].pattern
    return format_date(day, pattern, catalogue.locale)
