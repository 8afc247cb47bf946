# Model-written, once, before they were first measured. They use nothing from the annotations.
# Terse, plain, formal and rambling; descriptions.yml has the fifth wording.
album:
  - a record
  - an LP or CD that a musician puts out
  - a set of audio tracks issued as a single item on vinyl, disc or another medium
  - you know, when a band goes into the studio for a few months and comes out with ten or twelve songs, and the label sells them together under one title with a cover picture
algorithm:
  - a method
  - a named technique that computers use to work something out
  - a finite sequence of well-defined steps or a statistical model, employed in computation
  - basically any of those recipes from the textbooks that a program follows step by step to get from the data to an answer, whether people call it a model or a method or whatever
award:
  - a prize
  - something that people win for being the best
  - a formal distinction conferred in recognition of merit in a given field
  - the sort of thing that gets handed out at a ceremony every year, often a medal or a little statue, after a jury has argued about who did the best work and should be honoured
band:
  - a group
  - several people who make music under one name
  - a musical ensemble with a stable membership that records and performs
  - when a few friends get together with guitars and drums, pick a name, and go on tour and make records for some years until they fall out, that name is what we want
book:
  - a novel
  - the title of something long that an author wrote
  - a literary or scholarly work of substantial length, issued as a bound volume
  - anything that you could take off the shelf in a library and read from cover to cover, mostly novels but also collections of stories and so on, going by its title
conference:
  - a symposium
  - a gathering where scientists give talks
  - a recurring scholarly assembly at which peer-reviewed papers are presented
  - one of those yearly get-togethers, usually known by an acronym, where everybody in a research area flies to some hotel to show slides and posters about their latest papers
country:
  - a nation
  - a land with its own flag and borders
  - a sovereign state that occupies a defined territory
  - the big areas on a political map of the world, the ones that issue passports and send teams to the Olympics, and that people name when you ask where they come from
event:
  - an occasion
  - something notable that took place
  - a named occurrence of limited duration, whether planned or historical
  - things that happen at a certain time and have a name, so festivals and tours and ceremonies, but also wars and revolutions and the like that people remember afterwards
field:
  - a discipline
  - a subject that people study
  - a branch of knowledge that is recognised as an academic speciality
  - what a professor says when somebody at a party asks what they work on, a whole broad area of science with its own courses and journals and departments
literarygenre:
  - a genre
  - a kind of writing
  - a class of literary composition marked by a particular form or subject matter
  - the way bookshops and critics sort writing into kinds, according to what it is about or how it is put together, so that readers know roughly what to expect
location:
  - a place
  - somewhere that you can go
  - a named site, settlement or region with a position on the earth
  - pretty much anywhere that you could point to on a map or travel to, be it a town or a river or a concert hall, as long as it has a name of its own
magazine:
  - a periodical
  - something to read that comes out every week or month
  - a serial publication of articles and reviews, issued at regular intervals
  - those glossy or not so glossy things at the newsstand that people subscribe to, with an editor and a new issue every so often, full of stories and reviews
metrics:
  - a measure
  - a number that tells how well something works
  - a quantitative criterion by which the quality of a system's output is assessed
  - when researchers want to show that their system is better than the others they put some scores in a table, and this is the name of the score at the top of the column
musicalartist:
  - a musician
  - a person who sings or plays
  - an individual who composes, records or performs music professionally
  - somebody, just one person, who is known for making music, maybe singing at the front of the stage or playing an instrument or writing the songs for other people
musicalinstrument:
  - an instrument
  - a thing that musicians play
  - a device constructed or adapted to produce musical sound
  - whatever the people on stage are holding or sitting behind, the things that they blow into or pluck or hit after years of lessons to get the notes out
musicgenre:
  - a genre
  - a kind of music
  - a conventional category of music that shares a tradition or set of conventions
  - the words that record shops and radio stations use to say what sort of sound something has, which fans argue about endlessly and keep splitting into smaller kinds
organisation:
  - an institution
  - a group of people who work together under one name
  - a formally constituted body, whether commercial, governmental or charitable
  - any outfit with a name and offices and members or staff, so firms and agencies and societies and clubs and that sort of thing, whatever it is that they actually do
person:
  - a human
  - somebody who is named
  - an individual human being, referred to by a proper name
  - any man or woman or child, living or dead, who gets mentioned by name in the text, no matter what they did for a living or why they come up
poem:
  - a verse
  - the title of something that a poet wrote
  - a literary composition in metrical or free verse
  - one of those pieces of writing set out in short lines, often rhyming, that you had to learn by heart at school, from little sonnets up to long epics
product:
  - a tool
  - something that a company makes
  - a manufactured artefact or software package that is offered for use or sale
  - stuff that somebody built and gave a name so that other people can buy it or download it, like programs and robots and gadgets and all kinds of systems
programlang:
  - a coding language
  - what programmers write their code in
  - a notation with formal syntax and semantics in which software is expressed
  - the different languages that developers learn and argue about, each with its own compiler or interpreter, which they type in to tell the computer what to do
researcher:
  - a scientist
  - a person who studies things and writes papers
  - an individual engaged in systematic scholarly or scientific investigation
  - somebody who works in a lab or at a university, probably has a doctorate, and gets cited by name because they invented or discovered something at some point
song:
  - a track
  - the title of a tune that somebody sings
  - a short musical composition for voice, with or without accompaniment
  - one of those three or four minute things that you hear on the radio and cannot get out of your head, with verses and a chorus, which might be released as a single
task:
  - a job
  - something that a program is asked to do
  - a well-defined computational problem, specified by its inputs and outputs
  - the thing that the system is actually supposed to get done, whatever method it uses, the sort of challenge that people make data sets and hold competitions for
university:
  - a college
  - a place where students get degrees
  - an institution of tertiary education and research that confers academic degrees
  - where young people go after school for a few years, with a campus and lecture halls and professors, and where a lot of research gets done as well
writer:
  - an author
  - a person who writes books
  - an individual who produces literary works as a profession
  - somebody who sits at a desk for years turning out novels or poems or plays or essays, and whose name ends up on the cover and in the histories of literature
