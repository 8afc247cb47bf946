# Model-written wordings that hold of every member of a class, for the is-a head. A class of the
# training sets is also called by its own name.
classes:
  money: [money, amount of money, price, cost, monetary value, amount]
  percentage: [percentage, percent, rate, proportion]
  dose: [dose, dosage, drug strength, quantity, amount]
  weight: [weight, mass, quantity, measurement]
  length: [length, distance, size, dimension, measurement]
  duration: [duration, period of time, length of time]
  measure: [quantity, measurement, capacity]
  temperature: [temperature, measurement]
  TIME: [date, date or time]
  NUM: [number, quantity]
  P106:child: &work [occupation, profession, job, job title]
  P39:child: [job title, position, role]
# For the kinds of a WordNet noun, in its first sense. To WordNet a chef is a person and no job.
kinds:
  worker: *work
  professional: *work
  scientist: *work
  engineer: *work
  businessperson: *work
  administrator: *work
  farmer: *work
  entertainer: *work
  writer: *work
  artist: *work
