entities:
  PERSON:
  COMPANY:
  CITY:
  DRUG: a medicine given as treatment
relations:
  WORKS_FOR:
    head: [PERSON]
    child: [COMPANY]
    templates: ["{head} works for {child}."]
  BASED_IN:
    head: [COMPANY]
    child: [CITY]
    templates: ["{head} is based in {child}."]
categories: [BUSINESS, HEALTH]
