# Model-written, once, before they were first measured. They use nothing from the annotations.
album: a collection of music recordings released together
algorithm: a procedure or model for solving a computational problem
award: a prize or honour given for an achievement
band: a group of musicians who perform together
book: a published written work, such as a novel
conference: a meeting where academics present their research
country: a nation with its own government
event: an organised or historic occasion, such as a festival or a war
field: an area of study or research
literarygenre: a style or category of literature
location: a geographic place, such as a city, a region or a building
magazine: a periodical publication
metrics: a measure used to evaluate performance
musicalartist: an individual singer, musician or composer
musicalinstrument: an object that is played to make music
musicgenre: a style of music
organisation: a company, institution or association
person: a named human being
poem: a piece of writing in verse
product: a software system, device or other thing that is made for use
programlang: a formal language for writing computer programs
researcher: a scientist or academic who does research
song: a single piece of music with words
task: a problem that a system is built to solve
university: an institution of higher education
writer: an author of books, poems or plays
Amenity: a service or feature that a restaurant offers
Cuisine: a style of cooking, such as that of a country
Dish: a particular food that is served
Hours: a time at which a place is open
Location: where a place is
Price: how cheap or expensive something is
Rating: how well something is reviewed
Restaurant Name: the name of a restaurant
Disease: an illness or medical disorder
