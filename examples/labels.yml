entities:
  PERSON:
  CITY:
  COMPANY:
  DRUG: a medicine given as treatment
  SYMPTOM:
    description: a sign of illness that a patient feels
    examples: [nausea, sore throat]
  SPACECRAFT:
    keywords: [probe, satellite, rover]
  DISH: a prepared food served in a restaurant
relations:
  BORN_IN:
    head: [PERSON]
    child: [CITY]
    templates: ["{head} was born in {child}."]
  MAKES:
    description: the company manufactures the drug
    head: [COMPANY]
    child: [DRUG]
categories: [HEALTH, SPACE, FOOD, BUSINESS, CINEMA]
