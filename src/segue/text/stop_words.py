"""Words that say little of a topic: titles cannot begin or end with them, and the lexical methods drop them."""

# Connectors may stand inside a title, but not at either end.
CONNECTORS = frozenset(
    """
    a an the of and or for in on to with from at as by vs versus between without into
    """.split()
)
FOREIGN_CONNECTORS = frozenset(
    """
    der die das des dem den ein eine einer eines und oder von vom zu zum zur im mit für auf bei aus nach
    de du la le les un une et ou en au aux pour dans sur par avec el los las del al una y con por para
    di il della e da do dos em um uma het een van voor op
    """.split()
)

# Fillers may not stand anywhere in a title.
FILLERS = frozenset(
    """
    i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers
    herself it its itself they them their theirs themselves this that these those there here
    who whom whose what which when where why how whether whatever whenever wherever however whoever
    am is are was were be been being have has had having does did doing done will would shall should can
    cannot could may might must ought get gets got gotten getting go goes going gone went gonna wanna gotta
    want wants wanted let lets say says said saying think thinks thinking thought know knows knew mean means
    meant guess see saw seen seem seems look looks looking tell told talk talks talked talking ask asked
    mention mentioned come comes came coming put take takes took make makes made try trying tried feel
    not no nor but if then else than so because since although though while until unless also too very just
    only even still yet already again ever never always often sometimes usually now today yesterday
    really actually basically literally essentially obviously definitely probably maybe perhaps totally
    absolutely exactly certainly honestly kind kinda sort sorta like well right okay ok yeah yes yep yup nope
    oh ah uh um uhm er erm hmm hm mm mhm mm-hmm uh-huh huh wow hey hi hello bye thanks thank please sorry
    alright anyway anyways cool awesome great nice pretty quite rather sure super little bit lot lots bunch
    thing things stuff something anything nothing everything someone anyone everyone somebody anybody
    everybody nobody guy guys folks one ones some any all each every both either neither other others another
    such same much many more most less few several own about above below over under up down out off
    through during before after around across along against among within upon onto toward towards via per
    hell damn shit fuck fucking freaking crap gosh
    thus therefore hence instead together etc e.g i.e
    """.split()
)
FOREIGN_FILLERS = frozenset(
    """
    ist sind war waren wird werden wurde wurden hat haben hatte kann können nicht auch sich er sie es wir ich
    dass aber wenn wie als noch nur schon sehr diese dieser dieses sein seine ihre einen einem
    est sont était être avoir ont je tu elle nous vous ils elles ce cette ces qui que quoi ne pas plus mais
    si se sa ses votre vos ça moi très bien oui non c'est son es ser está están estoy fue ha han hay yo él
    ella lo su sus mi te nos qué como pero más muy ya este esta esto eso sí não é você che è sono
    ik je jij hij zij wij ze dat dit deze niet maar ook wel zijn heeft hebben wordt er dan om te naar nog
    """.split()
)

# In text without spaces, these end a phrase: Chinese function words, and all of hiragana.
CJK_BREAKS = "的了是在和与與及等也就都而被把将將从從或这這那我你他她它们們吗呢吧着很并並于於以之其\u3040-\u309f"

# The pieces of contractions that are split at the apostrophe, and a few words that occur in every kind of story.
_LEFTOVERS = "do don doesn didn isn aren wasn weren hasn haven hadn won wouldn couldn shouldn ll re ve two three mr"
STOP_WORDS = (
    CONNECTORS
    | FOREIGN_CONNECTORS
    | FILLERS
    | FOREIGN_FILLERS
    | {*_LEFTOVERS.split(), *CJK_BREAKS[:-3], *map(chr, range(0x3040, 0x30A0))}
)
