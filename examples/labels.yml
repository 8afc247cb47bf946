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
