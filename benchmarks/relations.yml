# Model-written, once, before they were first measured. They use nothing from the annotations.
# FewRel's labels also have the names and descriptions that come with the set.
fewrel_wiki:
  P177: {templates: ["{head} crosses {child}."]}
  P364: {templates: ["The original language of {head} is {child}."]}
  P2094: {templates: ["{head} competes in the {child} class."]}
  P361: {templates: ["{head} is part of {child}."]}
  P641: {templates: ["The sport of {head} is {child}."]}
  P59: {templates: ["{head} is in the constellation {child}."]}
  P413: {templates: ["{head} plays in the position of {child}."]}
  P206: {templates: ["{head} is located in or next to the body of water {child}."]}
  P412: {templates: ["The voice type of {head} is {child}."]}
  P155: {templates: ["{head} comes after {child} in a series."]}
  P26: {templates: ["{head} is married to {child}."]}
  P410: {templates: ["{head} has the military rank of {child}."]}
  P25: {templates: ["{child} is the mother of {head}."]}
  P463: {templates: ["{head} is a member of {child}."]}
  P40: {templates: ["{child} is the child of {head}."]}
  P921: {templates: ["{head} is about {child}."]}
conll04:
  Kill: {head: [Peop], child: [Peop], templates: ["{head} killed {child}."]}
  Live_In: {head: [Peop], child: [Loc], templates: ["{head} lives in or comes from {child}."]}
  Located_In: {head: [Loc], child: [Loc], templates: ["{head} is located in {child}."]}
  OrgBased_In: {head: [Org], child: [Loc], templates: ["{head} is based in {child}."]}
  Work_For: {head: [Peop], child: [Org], templates: ["{head} works for {child}."]}
