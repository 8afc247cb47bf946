# The type words that fit each class of the training sets. This table is model-written; the
# spans and their classes are the work of each set's annotators. A word includes its WordNet
# subtypes. A class that is not here teaches nothing about types.
fewnerd:
  art_broadcastprogram: show series program sitcom episode
  art_film: film movie documentary
  art_music: song album opera single
  art_painting: painting portrait artwork
  art_writtenart: book novel poem play essay story
  building_airport: airport
  building_hospital: hospital clinic
  building_hotel: hotel resort
  building_library: library
  building_other: building museum church station
  building_restaurant: restaurant cafe
  building_sportsfacility: stadium arena venue
  building_theater: theater theatre venue
  event_attack/battle/war/militaryconflict: war battle attack conflict event
  event_disaster: disaster earthquake hurricane accident event
  event_election: election
  event_other: event festival conference exhibition movement
  event_protest: protest rebellion movement strike event
  event_sportsevent: tournament championship competition race event
  location_GPE: city country state town county province village region
  location_bodiesofwater: river lake sea bay
  location_island: island peninsula
  location_mountain: mountain glacier range
  location_other: location
  location_park: park
  location_road/railway/highway/transit: road railway highway street
  organization_company: company manufacturer business
  organization_education: university school college
  organization_government/governmentagency: agency government ministry court legislature
  organization_media/newspaper: newspaper magazine broadcaster journal channel
  organization_other: organization association society
  organization_politicalparty: party
  organization_religion: religion church denomination
  organization_showorganization: band orchestra ensemble
  organization_sportsleague: league
  organization_sportsteam: team club
  other_astronomything: planet star moon galaxy asteroid constellation
  other_award: award prize
  other_biologything: protein gene cell enzyme
  other_chemicalthing: chemical compound element
  other_currency: currency
  other_disease: disease disorder symptom
  other_educationaldegree: degree
  other_god: god deity goddess
  other_language: language
  other_law: law treaty statute act
  other_livingthing: animal plant species genus
  other_medical: drug treatment procedure specialty
  person_actor: actor actress
  person_artist/author: writer musician artist
  person_athlete: athlete player
  person_director: director filmmaker
  person_other: person
  person_politician: politician president king
  person_scholar: scientist scholar philosopher historian
  person_soldier: soldier general commander officer
  product_airplane: aircraft
  product_car: car vehicle engine
  product_food: food
  product_game: game
  product_other: product device
  product_ship: ship submarine
  product_software: software application product
  product_train: train
  product_weapon: weapon
multiconer2:
  AerospaceManufacturer: manufacturer company
  AnatomicalStructure: organ tissue muscle bone nerve
  ArtWork: painting sculpture artwork
  Artist: writer musician artist actor director
  Athlete: athlete player
  CarManufacturer: manufacturer company
  Cleric: bishop priest pope saint
  Clothing: clothing garment
  Disease: disease disorder
  Drink: drink beverage
  Facility: building facility venue museum
  Food: food
  HumanSettlement: city town village country state
  MedicalProcedure: procedure treatment surgery test
  Medication/Vaccine: drug vaccine
  MusicalGRP: band
  MusicalWork: song album opera
  ORG: organization university
  OtherPER: person
  OtherPROD: product device
  Politician: politician president king
  PrivateCorp: company
  PublicCorp: company
  Scientist: scientist
  Software: software game application website
  SportsGRP: team club
  SportsManager: coach manager
  Station: station
  Symptom: symptom
  Vehicle: vehicle
  VisualWork: film series show
  WrittenWork: book novel poem magazine newspaper journal play
redocred: &coarse
  LOC: location country building river island mountain continent
  ORG: organization
  PER: person
  TIME: date year time
  NUM: number quantity amount
  # These are the kinds of amounts.py.
  money: money price
  percentage: percentage
  dose: dose dosage
  weight: weight
  length: length distance
  duration: duration
  measure: quantity measurement
  temperature: temperature
ewt_noun_phrases: *coarse
wikigold: *coarse
fewrel_train:
  P101:child: field
  P102:child: party
  P106:child: occupation profession
  P118:child: league
  P123:child: publisher company
  P1303:child: instrument
  P1303:head: musician
  P135:child: movement style
  P136:child: genre
  P140:child: religion
  P1411:child: award
  P17:child: country
  P175:child: musician band
  P175:head: song album
  P176:head: product vehicle device
  P178:head: software game product
  P1877:child: writer
  P241:child: army navy
  P264:child: label company
  P264:head: musician band album song
  P27:child: country nationality
  P306:child: software system platform
  P306:head: software application
  P39:child: position office title
  P407:child: language
  P449:child: network channel
  P449:head: show series
  P57:child: director
  P57:head: film
  P58:child: writer director
  P674:child: character
  P84:child: architect
  P86:child: composer musician
gum:
  animal: animal
  person: person people
  plant: plant
  substance: substance food material
  time: time date year
uner_ewt: *coarse
bionlp13cg: &biology
  Amino_acid: acid residue
  Anatomical_system: system
  Cancer: cancer tumor disease
  Cell: cell
  Cellular_component: structure membrane compartment
  Complex: complex protein
  Gene_or_gene_product: gene protein
  Multi-tissue_structure: tissue structure vessel
  Organ: organ
  Organism: organism species animal virus patient
  Organism_subdivision: limb organ region
  Organism_substance: fluid substance
  Pathological_formation: wound disease
  Simple_chemical: chemical compound drug
  Tissue: tissue
bionlp13pc: *biology
craft:
  CL: cell
  GGP: gene protein
  Taxon: organism species animal
jnlpba:
  DNA: gene sequence
  RNA: transcript molecule
  cell_line: cell
  cell_type: cell
  protein: protein
snips_slots:
  album: album
  artist: musician band
  city: city town
  condition_description: weather
  condition_temperature: temperature
  country: country
  cuisine: cuisine
  current_location: location
  entity_name: song album
  facility: facility
  genre: genre
  geographic_poi: park location
  location_name: theater company
  movie_name: film
  object_location_type: theater
  party_size_number: number
  playlist: playlist
  poi: location
  rating_unit: rating score
  rating_value: rating score
  restaurant_name: restaurant
  restaurant_type: restaurant bar cafe
  served_dish: dish
  service: service application
  sort: ranking rating popularity
  spatial_relation: location distance
  state: state
  timeRange: time date
  track: song
  year: year decade
slurp_slots:
  app_name: application
  artist_name: musician band
  business_name: company store
  business_type: business store restaurant
  color_type: color
  currency_name: currency
  date: date day
  device_type: device appliance
  event_name: event meeting
  food_type: food cuisine
  game_name: game
  general_frequency: frequency
  house_place: room
  meal_type: meal
  music_genre: genre
  order_type: service
  person: person
  place_name: location
  radio_name: station
  relation: relative friend person
  song_name: song
  time: time hour
  timeofday: time hour
  transport_type: vehicle transport
wordnet:
  proper_adjective: nationality language ethnicity religion culture cuisine
