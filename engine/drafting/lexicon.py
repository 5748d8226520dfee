"""What headers and values tend to mean, in English and the larger European languages.

Each pattern is searched for in `words(text)`. A short word needs its boundaries; a long one does
not, so that it is found in a header with no spaces too.
"""

import re
import unicodedata

_PERSON = "(?:customer|cust|client|user|member|employee|subscriber|holder)"

LEAVING = re.compile(
    r"churn|attrit|cancel|terminat|resign|unsubscri|deactivat|desativ|abandon|kundig|resili|evas"
    r"|desist|disconnect|turnover|\b(?:exit(?:ed)?|left|leaver?|leaving|lost|quit|gone|closed"
    r"|lapsed?|departed|defected|baja|inactive|inativo|inactivo|former|dropout)\b"
)
STAYING = re.compile(
    r"retain|retention|renew|existing|loyal|\b(?:stay\w*|active|ativo|activo|aktiv|actif|current"
    r"|joined|new|remained|kept|open|employed|subscribed)\b"
)
NEGATION = re.compile(r"\b(?:not?|non|never|nao|nicht|didn)\b|\bnon(?=churn|attrit)")
PREDICTION = re.compile(r"predict|probab|propensity|classifier|likelihood|\b(?:score|risk|prob)\b")

ID = re.compile(
    rf"\b(?:id|uu?id|guid|key|identifier|ref)\b|^(?:{_PERSON}|account|acct|policy|contract|row)"
    r" ?(?:id|no|nr|num|number|code)$|^(?:row|index|unnamed \d+)$|nummer$|^codigo\b"
)
ROW_COUNTER = re.compile(r"^(?:row|index|unnamed)")
CONTACT = re.compile(
    rf"surname|username|\b(?:first|last|full|given|family|{_PERSON}) ?name|^(?:name|nome|nombre)$"
    r"|apellido|sobrenome|^(?:e ?mail|(?:tele)?phone|mobile)(?: ?(?:address|number|no))?$"
    r"|\b(?:ssn|iban|passport|msisdn|cpf)\b|^(?:street |home |ip )?address$"
)
PLACE = re.compile(r"\bzip|post(?:al)? ?code|latitude|longitude|\b(?:lat|lon|lng|cep|plz)\b")

PROTECTED = re.compile(
    rf"gender|genero|geschlecht|\bsex[oe]?\b|^(?:is )?(?:fe)?male$|^(?:age|idade|edad|alter|eta)\b"
    rf"|{_PERSON} ?age\b|^age(?:group|band|range)|birth|\bdob\b|nas?cimi?ento|senior ?citizen"
    r"|^(?:is )?senior$|\b(?:under|over) ?\d\d$|marital|married|spouse|^(?:has )?partner$"
    r"|estado ?civil|familienstand|depend[ae]nt|children|\b(?:kids?|filhos|hijos)\b|pregnan"
    r"|ethnic|\b(?:race|raca|raza|caste)\b|religio|disab(?:il|led$)|nationality|citizenship"
    r"|veteran|sexual|union ?member"
)
PROTECTED_VALUE = re.compile(
    r"^(?:(?:fe)?male|wom[ae]n|m[ae]n|masculino|fem[ie]nino|married|divorced|widow(?:ed)?)$"
)
DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](?:\d\d?|[A-Za-z]{3,9})[-/. ]\d{2,4}")


def words(text: object) -> str:
    """Spell a header or a value as plain lower-case words: `NumOfProducts`, `num of products`."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", str(text)))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain)
    return " ".join(re.findall(r"[^\W_]+", spaced)).lower()
