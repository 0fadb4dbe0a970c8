"""Wordle's words. Released problems depend on every entry."""

from rlvr_generators.vocabulary import WORDS

_MORE = """
abbey abide about above abyss ached acres acute added adept admit adopt adore adorn adult affix afoot afoul again agile
aging aglow agony agree ahead aided aisle algae alias alibi alien align alike alive allot allow alloy aloft alone along
aloof aloud alpha altar alter amaze amble amend amiss among ample amply amuse angel anger angry annex annoy antic apart
apply aptly ardor arise armor aroma arose array ashen ashes aspen asset atoll atone audio audit avail avert avoid await
award aware awful awoke axiom azure badly bagel baggy balmy banal barge baron basic basil basin basis baste batch bathe
baton beady beech beefy befit began begun beige being belch belly below beret berth beset bevel bigot bilge binge bingo
biped birth bison blame bland blare blast bleak bleat bleed bleep bless blimp blind blink bliss blitz bloat blond blood
blown bluff blunt blurb blurt blush boast bongo bonus boost booth bored borne bossy botch bough bound boxer brace braid
brand brash brass brawl brawn breed briar bribe brief brine brink brisk broad broil broke brood broth brunt brute buddy
budge buggy bugle built bulge bulky bully bunch bunny burly burnt burst bushy buyer cacao cache cadet cameo caper carat
carol carve caste cater cause cease cello chafe chaff champ chant chaos chard chasm cheat chick chide chili chime chirp
choir choke chord chore chose chuck chunk churn chute cider cinch civic civil clack clang clank clash clasp cleat cleft
click cling clink clone clout clove cluck clump clung cobra cocoa colon color comet comic comma conch corny couch cough
could coupe coven covet cower cramp crank crass crave crawl craze crazy creak creed creep crepe crept cress crest cried
crime crimp croak crock crone crook croon crude cruel crush crust crypt cubic cumin curio curly curry curse cycle cynic
daily dairy dally dandy datum daunt dealt debit debut decal decay decor decoy decry defer deign deity delay delve demon
denim dense depot depth derby deter diary digit dimly diner dingo dingy diode dirge dirty disco ditch ditto ditty diver
dizzy dodge dogma doing dolly donor doubt dough dowel downy dowry dozen drake drama drank drape drawl drawn dread dried
drier droll drone drool droop drove drown dryer dully dummy dunce dusky dusty duvet dwarf dwell dwelt eager eaten eater
ebony edict eerie egret eject elate elect elegy elite elope elude email embed enact endow enemy enjoy ensue enter entry
envoy epoch equip erase erode error erupt essay ether ethic ethos evade every evict evoke exact exalt excel exert exile
exist expel extol extra exult facet faint fairy false fancy farce fatal fault fauna favor feign feint femur feral fetch
fever fewer fiber fiend fiery fifth fifty fight filly filmy final finch finer first fishy fixer fizzy fjord flail flair
flake flaky flank flare fleck flesh flick flier fling flirt flora floss flout flown fluff fluid fluke flume flung flush
foamy focal focus foggy foist folio folly foray force forgo forte forth forty forum found foyer frail frank fraud freak
freed friar fried frill frisk frock frond froth frown froze fudge fully fungi funky funny furry fussy fuzzy gaily gamer
gamma gamut gaudy gauge gaunt gauze gavel gecko geese genie genre giddy girth given giver glade gland glare glaze gleam
glean glide glint gloat gloom glory gloss glyph gnash gnome going golly goody gooey goofy gorge gouge gourd grade graft
grail grant graph grasp grate gravy graze greed greet grief grill grime grimy grind gripe groan groom gross grout growl
grown gruel gruff grunt guava guess guild guile guilt guise gulch gully gumbo gummy guppy gusto gusty hairy halve handy
hardy harsh haste hasty hatch haunt haven havoc hazel heady heard heath heave hefty heist helix hello hence hilly hinge
hippo hitch hoard hobby hoist holly honor horde hovel hover howdy humid humor humus hunch hurry husky hutch hydra hyena
icily icing idiom idler idyll igloo imbue impel imply inane inbox incur inept inert infer ingot inlay inlet input irate
irony islet issue itchy jaunt jazzy jerky jetty jiffy joint joist joker jolly joust juicy jumbo jumpy juror karma kayak
kebab khaki kiosk kitty knack knave knead kneel knelt knoll known koala krill labor laden lager lance lanky lapel lapse
larva laser lasso latch later lathe latte leach leafy leaky leant leapt lease leash least leave ledge leech legal lemur
lever liken lilac limbo limit liner lingo lithe liver livid llama loamy loath lobby local locus lofty logic login loopy
loose lorry loser lotus lousy lover lower lowly loyal lucid lucky lumen lumpy lunge lurch lurid lying lymph lyric macaw
macro madam madly maize major maker mambo mangy mania manic manor marry mason mauve maxim maybe mayor mealy meant meaty
media medic melee mercy merge merit merry messy meter metro micro midge midst might milky mimic mince miner minty minus
mirth miser misty mixer mocha modal modem mogul moist molar moldy moody moose morph mossy motel motif motto mound mourn
mousy mover movie mower mucky muddy mulch mummy munch mural murky mushy musky musty myrrh nadir naive nanny nasal nasty
naval navel needy neigh nerve never newer newly nicer niche niece ninja ninth nobly noisy nomad notch nudge nutty nylon
nymph oaken oasis occur octal octet odder oddly offal often olden older omega onset opine optic other ought ounce outdo
outgo ovoid owing oxide ozone paddy pagan paler panda panic pansy papal parka parry parse paste pasty patio patty pause
payee payer pecan penny perch peril perky pesky pesto petal petty phase phony photo picky piety piggy pinch pinky pinto
piper pique pithy pivot pixel pixie plaid plait plead pleat plied pluck plumb plume plump plush poach poise poker polka
polyp poppy poser posit posse pouch prank prawn preen prick pried primp prior prism privy probe prone prong proof prose
prove prowl proxy prude prune psalm pudgy puffy pulpy pupil puppy puree purer purge pushy putty quack quail quake qualm
quark quart quash query queue quill quirk quite quota quote rabbi rabid racer radar rainy rally ramen rarer raspy ratio
ratty rayon razor react realm rebar rebel rebus rebut recap recur reedy refer refit regal rehab reign relax relay relic
remit renew repay repel reply rerun reset resin retch retro retry reuse revel revue rhino rhyme rifle right rigid rigor
rinse ripen riper risen riser risky rival rivet roach rocky rodeo rogue roomy roost rotor rouge rough rouse rover rowdy
rower ruddy rugby rumba rumor rupee rusty sadly safer saint salon salsa salty salve salvo sandy saner sappy sassy satin
saucy sauna saute savor savvy scald scalp scaly scamp scant scare scary scion scoff scold scone scoop scope scorn scour
scowl scram scrap scree screw scrub scuba sedan seedy segue seize sense sepia serif serum serve setup sever sewer shack
shady shaft shaky shale shall shame shank shard shave shawl shear sheen sheer shied shiny shire shirk shoal shock shone
shook shoot shorn shout shove shown showy shrew shrub shrug shuck shunt shush shyly siege sight sigma silky silly since
sinew singe siren sixth sixty skier skiff skimp skulk skull skunk slack slain slang slant slash sleek sleet slept slick
slime slimy sling slink sloop slosh sloth slump slung slunk slurp slush slyly smack smash smear smell smelt smirk smite
smith smock smoky snaky snare snarl sneak sneer snide sniff snipe snoop snore snort snout snowy snuck snuff soapy sober
soggy solve sonar sonic sooty sorry sower spasm spawn speck spelt spend spent spicy spied spiel spike spiky spill spilt
spiny spire spite splat split spoil spoke spoof spook spool spore spout spray spree sprig spurn spurt squad squat squid
staid stain stale stalk stall stank stark stash stave stead steak steal steed steer stein stern stiff stilt sting stink
stint stoic stoke stole stomp stony stood stoop stout strap stray strip strut stuck study stuff stump stung stunk stunt
style suave suing suite sulky sully sunny super surer surge surly sushi swarm swash swath swear sweat sweep swell swept
swill swine swirl swish swoon swoop swore sworn swung synod syrup tabby taboo tacit tacky taffy taint taken taker tally
talon tamer tango tangy taper tapir tardy tarot tasty tatty taunt tawny teary tease teddy teeth tempo tenet tenor tense
tenth tepid terse testy thank theft their there these theta thief thigh third those threw throb thrum thump thyme tiara
tibia tidal tight tilde timer timid tipsy titan tithe toddy token tonal tonic topaz torso torus totem tough toxic toxin
tract trait tramp trash trawl tread triad trice tried trite troll troop trope trove truce truer truly truss truth tryst
tubby tuber tulle tunic turbo tutor twang tweak tweed tweet twice twine twirl twist tying udder ulcer ultra umbra uncut
undid undue unfed unfit unify unite unity unlit unmet unset untie until unwed unzip upper upset usage usher using usual
usurp utter vague valet valid valor vapid vapor vault vaunt vegan venom venue verge verve vicar video vigil vigor villa
vinyl viola viper viral virus visor vista vivid vixen vocal vogue voter vouch vowel vying wacky wafer wager waive waltz
warty waste waver waxen weary weave wedge weedy weigh weird whack wharf whelp where which whiff while whine whiny whirl
whisk whole whoop whose widen wider widow width wield wimpy wince winch windy wiser wispy witch witty woken woman women
woody wooly woozy wordy worry worse worst would wound woven wrack wrath wreak wreck wrest wring wrong wrote wrung wryly
yearn yield yummy zesty zonal
"""
FIVE_LETTERS = sorted([*(word for word in WORDS if len(word) == 5), *_MORE.split()])
