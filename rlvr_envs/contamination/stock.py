"""Words that unrelated problems share. A small benchmark does not repeat them often enough to show that."""

FORMULA_WORDS = frozenset(
    """sqrt sin cos tan cot sec csc arcsin arccos arctan log ln exp lim int prod binom mod gcd lcm lfloor rfloor lceil
    rceil circ pi theta alpha beta gamma omega infty pm overline equiv""".split()
)
_GRAMMAR = """about above after all also always an and another any are as at be been before being below between both but
    by can cannot could did do does each either every exactly for from further had has have he here how if in inclusive
    into is it its itself least less many may me more most much must my no nor not now of on once only or other our out
    over own per same shall should so some such than that the their them then there these they this those through thus
    to under up us very was we were what when where whether which while who whose will with within without would you
    your"""
_INSTRUCTIONS = """according answer answers assistant assume begin best box boxed brief briefly calculate careful
    carefully check choice choices choose clear clearly complete compute conclude consider contain contains correct
    decimal define defined denote determine end enter evaluate example examples expert explain explanation express
    expressed final finally find first following follows form format give given gives helpful include inside last let
    letter line lines lowest make math mathematical mathematics multiple nearest need note obtain option options please
    problem problems process prove provide put question questions quotes read reason reasoning reply respond response
    result round select show simplest simplified simplify solution solutions solve state statement step steps suppose
    sure tag tags task tasks terms text think thinking use user using verify want work write written"""
_COMPETITION_MATH = """absolute angle area arithmetic average base circle coefficient coefficients common complex
    consecutive constant coordinate coordinates coprime degree degrees difference digit digits distinct divided divides
    divisible divisor divisors equal equals equation equations even exist exists expression factor factors fraction free
    function functions graph greater greatest holds inequality integer integers interval irreducible largest length
    maximum mean minimum modulo natural negative nonnegative nonzero number numbers odd ordered pair pairs perfect plane
    point points polynomial positive possible prime primes probability product property range ratio rational real reals
    region relatively remainder rightmost root roots satisfies satisfy satisfying sequence set side sides smallest
    square squarefree sum system tens term total triangle triples true unique units value values ways zero"""
_CODE = """args array assert binary bits bool case cases class code collections const constraints cout def definition
    description dict else endmodule false float functools heapq implement import init input inputs interface iostream
    itertools left limit linked list listnode main megabytes memory method module named namespace next node none null
    optional otherwise output outputs pass ports print program public python return returns right sample second seconds
    self signature single singly specification specified standard starter std stdin stdout str string sys test tests
    time topmodule tree treenode tuple typing unless val vector void width"""
STOCK_WORDS = FORMULA_WORDS.union(*map(str.split, (_GRAMMAR, _INSTRUCTIONS, _COMPETITION_MATH, _CODE)))
