"""Words that say nothing about an account."""

_GERMAN = """aber alle als also am an auch auf aus bei beim bis das dass dem den der des die diese dieser
dieses durch ein eine einem einen einer eines es für fuer gegen ihr ihre ihrem ihren im in ins ist je laut
mit nach nicht noch ob oder ohne pro seit sich sie sind sowie über ueber um und uns unser unsere unter vom
von vor war wie wir wird wurde zu zum zur zwischen"""
_ITALIAN = """ad agli ai al all alla alle allo anche che chi coi col come con da dagli dai dal dall dalla
dalle degli dei del dell della delle dello di ed fra gli il in la le lo ma nei nel nell nella nelle non per
più presso sono su sui sul sull sulla sulle tra un una uno"""
_ENGLISH = """about an and any are as at be been but by for from has have if in into is its no not of on or
our per than that the their these this those to via was we were which will with you your"""
_SPANISH = """al ante como con de del desde el en entre es esta este estos ha hasta la las le les lo los más
ni no para pero por que se según sin sobre su sus un una unas unos"""
_FRENCH = """au aux avec ce ces cet cette chez dans de des du elle en est et il la le les leur ne nos notre
ou par pas pour que qui sa sans se selon ses sous sur un une vers vos votre"""

# Dotted forms such as "S.r.l." fall apart into single letters, which are never topics.
_LEGAL_FORMS = """ab ag aps bv bvba cb cie co company coop corp corporation eg ehf ek eurl ev gbr
gesellschaft ggmbh gmbh haftungsbeschränkt hf inc incorporated kg kgaa limitada limited llc llp lp ltd ltda
mbb mbh nv ohg oy partg plc sa sapa sarl sas sasu sau scarl sci scoop scpa scrl se sl sll slp slu snc soc
sociedad società societa société spa srl srls ug"""

STOP_WORDS = frozenset(" ".join((_GERMAN, _ITALIAN, _ENGLISH, _SPANISH, _FRENCH)).split())
LEGAL_FORMS = frozenset(_LEGAL_FORMS.split())
ISSUER_STOP_WORDS = STOP_WORDS | LEGAL_FORMS
