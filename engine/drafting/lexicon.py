"""What headers and values tend to mean, in English and the larger European languages.

Each pattern is searched for in `words(text)`. A short word needs its boundaries; a long one does
not, so that it is found in a header with no spaces too.
"""

import re
import unicodedata

_PERSON = "(?:customer|cust|client|user|member|employee|emp|subscriber|holder|kunde)"

LEAVING = re.compile(
    r"churn|attrit|cancel|terminat|resign|unsubscri|deactivat|desativ|abandon|kundig|resili|evas"
    r"|desist|disconnect|turnover|^leave$|\b(?:exit(?:ed)?|left|leaver|leaving|lost|quit|gone"
    r"|closed|lapsed?|departed|defected|baja|inactive|inativo|inactivo|former|dropout)\b"
)
STAYING = re.compile(
    r"retained|renewed|existing|loyal|\b(?:stay\w*|active|ativo|activo|aktiv|actif|renew|remained"
    r"|kept|employed|subscribed)\b"
)
STILL_HERE = re.compile(r"\b(?:current|joined|new|open)\b")
"""Means staying in a value, though not in a header."""
NEGATION = re.compile(r"^(?:did |has |will )?(?:not?|non|never|nao|nicht)(?: |(?=churn|attrit))")
FILLER = re.compile(
    rf"\b(?:yes no|y n|or not|is|has|was|the|{_PERSON}|cliente|company|flag|label|value|status"
    r"|indicator|target|ind|(?:with)?in|next|last|\d+ ?[dmy]?|days?|months?|years?|quarter)\b"
)
"""Words of a target's header that do not change what yes means."""
AFTERWARDS = re.compile(rf"{LEAVING.pattern}|{STAYING.pattern}|\b(?:status|final|reason)\b")
PREDICTION = re.compile(r"predict|probab|propensity|classifier|likelihood|\b(?:score|risk|prob)\b")

ID = re.compile(r"\b(?:id|uu?id|guid|key|identifier|ref)$|^(?:id|codigo)\b|^(?:index|unnamed \d+)$")
PERSON_ID = re.compile(rf"^(?:{_PERSON}\w*|account|acct) ?(?:id|no|nr|num|number|nummer|code)$")
SERIAL = re.compile(r"(?:\bno|nr|num|number|nummer|numero|code)$|^(?:no|nr|matricul\w+)\b")
"""Names an id only when every row has its own value."""
ROW_COUNTER = re.compile(r"^(?:row|index|unnamed)")
CONTACT = re.compile(
    rf"surname|username|\b(?:first|last|full|given|family|{_PERSON}) ?name|^(?:name|nome|nombre)$"
    r"|apellido|sobrenome|^(?:e ?mail|(?:tele)?phone|mobile|tel|telefon\w?|celular)"
    r"(?: ?(?:address|number|no))?$|\b(?:ssn|iban|passport|msisdn|cpf)\b"
    r"|^(?:street |home |ip )?address$"
)
PLACE = re.compile(r"\bzip|post(?:al)? ?code|latitude|longitude|\b(?:lat|lon|lng|cep|plz)\b")

_THINGS = (
    "account|acct|car|vehicle|device|equipment|phone|handset|plan|contract|policy|subscription"
    "|membership|building|home|property|invoice|ticket|product|loan|card|business|days|months"
)
PROTECTED = re.compile(
    rf"^(?!.*\b(?:{_THINGS})\b).*\b(?:age|idade|edad|alter)\b|{_PERSON}age$|^age(?:group|band|range)"
    r"|altersgruppe|etaria|^eta$|birth|\b[dy]ob\b|nas?cimi?ento|geburt|\b(?:under|over) ?\d\d$"
    r"|senior ?citizen|^(?:is )?(?:senior|(?:fe)?male|disabled)$|gender|genero|geschlecht"
    r"|\bse(?:x[oe]?|sso)\b|anrede|salutation|marital|married|verheiratet|spouse|^(?:has )?partner$"
    r"|estado ?civil|familienstand|(?<!in)depend[ae]nt|children|\b(?:kids?|kinder|filhos|hijos)\b"
    r"|pregnan|[mp]aternity|ethnic|hispanic|\b(?:race|raca|raza|caste)\b|religio|disabilit"
    r"|na[ct]ionali[td]|national origin|citizen|veteran|sexual|union ?member"
)
PROTECTED_VALUE = re.compile(
    r"^(?:(?:fe)?male|wom[ae]n|m[ae]n|masculino|fem[ie]nino|homme|femme|mannlich|weiblich|mrs|frau"
    r"|married|divorced|widow(?:ed)?)$"
)

DATE = re.compile(
    r"(?:19|20|99)\d\d(?:[-/.][01]?\d\b|[01]\d[0-3]\d$)|1\d{12}$"
    r"|\d\d?[-/ ](?:\d\d?|[A-Za-z]{3,9})[-/ ]\d{2,4}|\d\d?\.\d\d?\.\d{4}"
    r"|[A-Za-z]{3,9} (?:\d\d?, )?\d{4}"
)
"""Matches the start of a cell. The run of 13 digits is a time in milliseconds."""


def words(text: object) -> str:
    """Spell a header or a value as plain lower-case words: `NumOfProducts`, `num of products`."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", str(text)))
    spaced = re.sub(
        r"(?<=[A-Za-z])(?=[0-9])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain
    )
    return " ".join(re.findall(r"[^\W_]+", spaced.replace("#", " number "))).lower()
