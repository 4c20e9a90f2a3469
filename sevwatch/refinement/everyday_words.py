"""Words that are unsafe in a rule however well they did on past tickets. The lists are model-written.

One incident's tickets share its date and its place in the product. A rule made of those holds on the
later tickets of that incident too, and then pages for every routine ticket that uses the word.
"""

from collections.abc import Sequence

from sevwatch.reading.phrases.spelling import inflections
from sevwatch.refinement.terms import FILLER

_WHEN = """
    monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec christmas easter holiday weekend weekday
    today tomorrow yesterday tonight morning afternoon evening night noon midnight pm ago
    second minute hour day week month year spring summer autumn winter
    lunes martes miercoles jueves viernes sabado domingo hoy ayer
    lundi mardi mercredi jeudi vendredi samedi dimanche hier
    montag dienstag mittwoch donnerstag freitag samstag sonntag heute gestern
"""
_EVERYDAY = """
    account address amount app application balance bank basket bill billing box browser button call card
    cart cash charge checkout code company computer contact cost customer data date delivery detail device
    discount email fee file form id information invoice item laptop link list login mail member message
    mobile money name number offer office order package page parcel password payment phone photo plan price
    product profile purchase question receipt refund report request screen service setting shipping shop
    site staff statement store subscription support system team ticket transaction transfer update user
    website issue problem error trouble thing something someone somebody anyone anything everything nothing
    people person man woman friend family home work time way
    ask asked buy bought change check come came find found give gave given go went keep know let like look
    make made need open pay paid put read receive say said see saw seen seem send sent show take took taken
    tell told think try use want write wrote
    already always another back best even ever few first good great just kind last many more most much new
    next old once only other over own possible really recently right same soon sorry sure two three well yet
    not never
"""
WHEN, EVERYDAY = (
    frozenset(form for word in words.split() for form in (word, *inflections(word)))
    for words in (_WHEN, _EVERYDAY)
)

ENOUGH = 2
"""What every ticket that a rule holds on must show: one telling word, or two everyday ones."""


def weight(phrase: Sequence[str]) -> int:
    """How much a phrase says, up to `ENOUGH`. One that says when something happened is of no use."""
    if not WHEN.isdisjoint(phrase):
        return 0
    return min(sum(1 if word in EVERYDAY else 0 if word in FILLER else ENOUGH for word in phrase), ENOUGH)
