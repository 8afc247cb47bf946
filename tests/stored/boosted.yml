entities:
  PERSON: {}
  COMPANY: {}
relations:
  WORKS_FOR:
    head: [PERSON]
    child: [COMPANY]
    templates: ["{head} works for {child}."]
state: boosted.safetensors
