"""The words and commands that answers are written in."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(text: str) -> dict[str, str]:
    """Groups are split by semicolons, and the first of each group is the standard one."""
    return {spelling: group.split()[0] for group in text.split(";") for spelling in group.split()}


FUNCTIONS = _spellings(
    "sin; cos; tan tg; cot ctg; sec; csc cosec; sinh; cosh; tanh; coth; arcsin asin; arccos acos; arctan atan arctg;"
    "arccot; ln; log; lg; exp; abs; floor; ceil; gcd; lcm; min; max; factorial"
)
GREEK = _words(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega "
    "ell hbar Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega"
)
SYMBOLS = _spellings(
    r"* \times \cdot \ast \cdotp; / \div; ^ **; \frac \dfrac \tfrac \cfrac \nicefrac \sfrac;"
    r" \binom \dbinom \tbinom; % \%;"
    r"\le \leq \leqslant \leqq <=; \ge \geq \geqslant \geqq >=; \ne \neq; < \lt; > \gt; = ==; \approx \simeq;"
    r"| \vert \lvert \rvert \mid; \{ \lbrace; \} \rbrace; [ \lbrack; ] \rbrack; : \colon; \setminus \backslash;"
    r"\emptyset \varnothing; \phi \varphi; \epsilon \varepsilon; \theta \vartheta; \circ \degree; \pm +/-;"
    r"\cup \bigcup; ... \ldots \dots \cdots; \$ \textdollar; ' \prime; \overline \bar; \vec \overrightarrow;"
    r"\neg \lnot; \land \wedge; \lor \vee; \to \rightarrow"
)
DECORATION = _words(
    r"\left \right \middle \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr \Biggl \Biggr \displaystyle "
    r"\textstyle \limits \enspace \thinspace \rm \bf \it \, \; \: \! \( \) \[ \] $ ` ~ \boxed \fbox"
)
MEASURES = _spellings(
    "mm millimeter millimetre; cm centimeter centimetre; dm; m meter metre; km kilometer kilometre; inch in inches;"
    "ft foot feet; yd yard; mi mile; mg milligram; g gram; kg kilogram; lb pound; oz ounce; ton tonne;"
    "ml milliliter millilitre; l liter litre; gal gallon; s sec second; ms; min minute; h hr hour; day; week; month;"
    "yr year; mph; kph; rad radian; dollar usd; cent; euro eur; yen yuan; rupee; unit; acre; hectare; mol mole;"
    "n newton; j joule; kj; w watt; kw; v volt; k kelvin; hz hertz; pa pascal; kpa; ohm; celsius; fahrenheit; am; pm;"
    "cup; quart qt; pint; tablespoon tbsp; teaspoon tsp; decade; century centuries; nanometer nanometre;"
    "bit; byte; kb kilobyte; mb megabyte; gb gigabyte; tb terabyte; calorie; kcal kilocalorie;"
    "square sq; cubic cu; per"
)
CURRENCIES = {"\\$": "dollar", "€": "euro", "£": "lb", "\\pounds": "lb", "¥": "yen", "₹": "rupee", "¢": "cent"}
GLUED_MEASURES = _words("cm km kg mm ft mph lb lbs oz am pm")
"""Read as units even when they touch the number. Others, such as mg, may be products."""
SCALES = {"dozen": 12, "dozens": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SCALES |= {"trillion": 10**12, "lakh": 10**5, "crore": 10**7, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
NUMBERS = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
PARTS = {"half": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
SHORT_WORDS = _words("or is no of to an if so be it as at by on in my we")
FILLERS = _words("the final answer only approximately approx about exactly simply just so thus therefore hence")
CASES = _words("case solution root sequence part pair point")
DOUBTS = _words(
    "not no never neither nor isn't cannot wrong incorrect false maybe perhaps possibly probably either unless except "
    "least most than above below over under between 以上 以下"
)
ARITHMETIC = _words(
    "plus minus negative squared cubed factorial root power divided multiplied mod modulo base point half halves third "
    "thirds quarter fourth fourths fifth fifths sixths sevenths eighths ninths "
    "tenth tenths hundredths thousandths hundreds thousands "
    "millions billions twice double doubled"
)
MONTHS = "january february march april may june july august september october november december".split()
NOT_UNITS = DOUBTS | ARITHMETIC | frozenset(MONTHS) | _words("and or is are if but when where for")
VERDICTS = {"yes": True, "true": True, "no": False, "false": False}
PHRASES = {
    **dict.fromkeys(["no solution", "no solutions", "no real solution", "no real solutions"], "\\emptyset"),
    **dict.fromkeys(["empty set", "none"], "\\emptyset"),
    **dict.fromkeys(["all real numbers", "all reals", "any real number", "real numbers"], "\\R"),
    **dict.fromkeys(["all integers", "any integer"], "\\Z"),
}


def measure(word: str) -> str | None:
    """The standard name of a unit of measure."""
    word = word.lower()
    return MEASURES.get(word) or (MEASURES.get(word[:-1]) if len(word) > 2 and word.endswith("s") else None)
