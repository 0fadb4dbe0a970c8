"""Names and words for prompts. Released problems depend on every entry, and on their order."""

from rlvr_generators.rng import Rng
from rlvr_generators.wording import NAMES

PEOPLE = NAMES + tuple(
    """
    Abel Bea Cyrus Dina Emil Faye Gil Hana Ivo Jade Kofi Lena Milo Nadia Otto Pia Raj Sana Theo Ursula Vik Willa Xavi
    Yara Zeno Anya Boris Carmen Dario Elif Femi Greta Hassan Ida Jules Kenji Leila Mateo Nora Oskar
    """.split()
)
THINGS = tuple(
    """
    anchor anvil apron atlas badge banjo barrel basket bell blanket bottle bowl broom bucket button camera candle
    carpet chair chisel clock comb compass crayon crown cushion drum easel fan flag flask flute fork funnel globe
    glove hammer harp helmet jar kettle key kite ladder ladle lamp lantern lens magnet map marble mask medal mirror
    mug needle net oar pan pencil pillow plate purse quilt radio rake ribbon rope ruler saddle scarf shovel sieve sled
    spoon stamp stool teapot tent thimble torch towel tray trumpet umbrella vase violin wagon wallet whistle
    """.split()
)
_OTHER_WORDS = """
    able acid acorn actor adapt after agent alarm album alert alley amber angle ankle apple april arena argue arrow
    aside attic autumn awake bacon baker banner barn beach beard beast begin bench berry birch black blade blank blaze
    blend block bloom board boat border brain brake branch brave bread break brick bride bridge bright bring brook
    brown brush build cabin cable camel canal candy canoe cargo carrot carry castle catch cedar chain chalk charm
    chart chase cheap check cheek cheer cherry chess chest chief child chill circle claim clamp class clean clear
    clerk cliff climb cloak close cloth cloud clown coast coat coral corn corner cotton count court cover crack craft
    crane crash crate cream creek crisp cross crowd crumb curve daisy dance dawn deer delta desert dinner dish dock
    door draft dragon drain dream dress drift drill drink drive eagle early earth eight elbow elder ember empty engine
    equal event fable faith farm feast fence fern ferry field finger flame flash fleet flint float flock flood floor
    flour flower forest forge frame fresh frog front frost fruit garden gate ghost giant glass goat gold goose grace
    grain grand grape grass grave great green group grove guard guest guide habit happy harbor heart heavy hedge heron
    hill honey horse hotel hound house human ideal image index inner iron island ivory jacket jelly jewel judge juice
    jungle kitten knife knock label lake large laugh layer leaf learn lemon letter level light linen lion little lodge
    lunar lunch magic mango maple march market marsh match meadow melon metal mile mill minor mint model money month
    moon moral motor mount mouse mouth music nail nest night noble noise north novel nurse ocean offer olive onion
    opera orange orbit order organ otter outer owner paint panel paper parade party pasta patch peace peach pear pearl
    pebble pedal pepper phone piano piece pilot pine pitch pizza place plain plane planet plank plant plaza pocket
    point polar pond porch pound power press price pride prime print prize proud pulse punch queen quest quick quiet
    rabbit rain raise ranch range rapid raven reach ready rider ridge river road roast robin robot rock rocket root
    rose round route royal rural sail salad salt sand sauce scale scene scent school score scout season seed seven
    shade shake shape share shark sharp sheep sheet shelf shell shift shine ship shirt shore short silk silver skate
    skill skirt slate sleep slice slide slope small smart smile smoke snack snail snake snow solar solid sound south
    space spade spare spark speak spear speed spell spice spider spine sport spring stack staff stage stair stake
    stand star stare start state steam steel steep stick still stock stone store stork storm story stove straw stream
    street sugar summer swamp swan sweet swift swing sword table taste teach theme thick thing think thorn three throw
    thumb ticket tide tiger timber title toast today tooth topic total touch tower trace track trade trail train treat
    tree trend trial tribe trick trout truck trunk trust tulip tunnel turtle uncle under union urban valley value
    valve velvet verse visit vital voice waist walnut watch water wave whale wheat wheel white wind window winter wolf
    wood wool world worth wrist write yacht yard yeast yellow young youth zebra
    """
WORDS = tuple(sorted({*THINGS, *_OTHER_WORDS.split()}))

_SYLLABLES = [start + vowel for start in "bdfgklmnprstvz" for vowel in "aeiou"]
_ENDINGS = ("k", "sk", "v", "z", "rk", "lt", "mp", "nz")


def invented_words(rng: Rng, count: int) -> list[str]:
    """Different words of two syllables, about which a model knows nothing."""
    size = len(_SYLLABLES)
    return [
        _SYLLABLES[code % size] + _SYLLABLES[code // size % size] + _ENDINGS[code // size**2]
        for code in rng.sample(range(size**2 * len(_ENDINGS)), count)
    ]
