"""A sentence for each relation of ConceptNet and ATOMIC, by folded name. One thinks of the subject in all of them."""

import re

from projects.text import fold

_SENTENCES = {
    "Antonym": ("{s} is the opposite of {o}.", "{s}与{o}相反。"),
    "AtLocation": ("{s} is found at or in {o}.", "在{o}可以找到{s}。"),
    "CapableOf": ("{s} can {o}.", "{s}会{o}。"),
    "Causes": ("{s} causes {o}.", "{s}会导致{o}。"),
    "CausesDesire": ("{s} makes one want to {o}.", "{s}会让人想要{o}。"),
    "CreatedBy": ("{s} is created by {o}.", "{s}由{o}创造。"),
    "DefinedAs": ("{s} is defined as {o}.", "{s}的定义是{o}。"),
    "DerivedFrom": ("The word {s} is derived from {o}.", "“{s}”派生自“{o}”。"),
    "Desires": ("{s} wants {o}.", "{s}想要{o}。"),
    "DistinctFrom": ("{s} is distinct from {o}.", "{s}不同于{o}。"),
    "Entails": ("To {s} is also to {o}.", "{s}意味着{o}。"),
    "EtymologicallyDerivedFrom": ("The word {s} comes from {o}.", "“{s}”源自“{o}”。"),
    "EtymologicallyRelatedTo": ("The word {s} shares its origin with {o}.", "“{s}”与“{o}”同源。"),
    "FormOf": ("{s} is a form of the word {o}.", "“{s}”是“{o}”的一种形式。"),
    "HasA": ("{s} has {o}.", "{s}有{o}。"),
    "HasContext": ("The word {s} is used in {o}.", "“{s}”用于{o}的语境。"),
    "HasFirstSubevent": ("{s} begins with {o}.", "{s}时首先要{o}。"),
    "HasLastSubevent": ("{s} ends with {o}.", "{s}时最后要{o}。"),
    "HasPrerequisite": ("{s} requires {o}.", "{s}之前需要{o}。"),
    "HasProperty": ("{s} is {o}.", "{s}是{o}的。"),
    "HasSubevent": ("{s} involves {o}.", "{s}的时候会{o}。"),
    "InstanceOf": ("{s} is an instance of {o}.", "{s}是{o}的一个实例。"),
    "IsA": ("{s} is a kind of {o}.", "{s}是一种{o}。"),
    "LocatedNear": ("{s} is found near {o}.", "{s}在{o}附近。"),
    "MadeOf": ("{s} is made of {o}.", "{s}由{o}制成。"),
    "MannerOf": ("To {s} is a way to {o}.", "{s}是{o}的一种方式。"),
    "MotivatedByGoal": ("One would {s} for the sake of {o}.", "{s}是为了{o}。"),
    "NotCapableOf": ("{s} cannot {o}.", "{s}不会{o}。"),
    "NotDesires": ("{s} does not want {o}.", "{s}不想要{o}。"),
    "NotHasProperty": ("{s} is not {o}.", "{s}不是{o}的。"),
    "NotUsedFor": ("{s} is not used for {o}.", "{s}不能用来{o}。"),
    "ObstructedBy": ("{s} can be prevented by {o}.", "{s}会被{o}阻碍。"),
    "PartOf": ("{s} is part of {o}.", "{s}是{o}的一部分。"),
    "ReceivesAction": ("{s} can be {o}.", "{s}可以被{o}。"),
    "RelatedTo": ("{s} is related to {o}.", "{s}与{o}有关。"),
    "SimilarTo": ("{s} is similar to {o}.", "{s}与{o}相似。"),
    "SymbolOf": ("{s} is a symbol of {o}.", "{s}象征{o}。"),
    "Synonym": ("{s} means the same as {o}.", "{s}与{o}同义。"),
    "UsedFor": ("{s} is used for {o}.", "{s}可以用来{o}。"),
}
_ATOMIC_ONLY = {
    "HinderedBy": "{s}. This can be hindered if {o}.",
    "MadeUpOf": "{s} is made up of {o}.",
    "ObjectUse": "{s} is used to {o}.",
    "isAfter": "{s}. This happens after {o}.",
    "isBefore": "{s}. This happens before {o}.",
    "isFilledBy": "{s}. The blank can be filled by {o}.",
    "oEffect": "{s}. The effect on others: {o}.",
    "oReact": "{s}. As a result, others feel {o}.",
    "oWant": "{s}. As a result, others want {o}.",
    "xAttr": "{s}. PersonX is seen as {o}.",
    "xEffect": "{s}. The effect on PersonX: {o}.",
    "xIntent": "{s}, because PersonX wanted {o}.",
    "xNeed": "{s}. Before that, PersonX needed {o}.",
    "xReact": "{s}. As a result, PersonX feels {o}.",
    "xReason": "{s}. The reason: {o}.",
    "xWant": "{s}. As a result, PersonX wants {o}.",
}
ENGLISH = {fold(name): each for name, each in ({k: v for k, (v, _) in _SENTENCES.items()} | _ATOMIC_ONLY).items()}
CHINESE = {fold(name): chinese for name, (_, chinese) in _SENTENCES.items()}


def template_for(relation: str, language: str) -> str:
    """A relation that is not listed reads as the words of its name."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", relation.rpartition("/")[2]).lower()[:100]
    known = ENGLISH | CHINESE if language == "zh" else ENGLISH
    short = known.get(fold(relation), f"{{s}}, {words}: {{o}}.")
    return short.replace("{s}", "{subject}").replace("{o}", "{object}")
