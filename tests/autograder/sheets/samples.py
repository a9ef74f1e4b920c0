"""Sample sheets with made-up people. {0}, {1} and {2} stand for the cells of lesson 01_fish."""

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,01_fish (71),02_activity (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,10.00,(read only)
"Müller, Sample",101,0041,smueller,A,{0},4.50,45.00
"Núñez, Sample",102,0042,snunez,A,{1},,
"Lee, Sample",103,0043,slee,B,{2},EX,
"Student, Test",999,,f00d,A,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 101","Sample Müller",smueller@example.org,"Submitted",{0},20.00,Yes,-,-,"Say ""hi"",
twice"
"Participant 102","Sample Núñez",snunez@example.org,"Submitted",{1},20.00,Yes,-,-,
"Participant 103","Sample Lee",slee@example.org,"Submitted",{2},20.00,Yes,-,-,
"""
MOODLE_GERMAN = """\
ID,"Vollständiger Name",E-Mail-Adresse,Matrikelnummer,Status,Bewertung,Bestwertung,\
"Bewertung kann geändert werden","Zuletzt geändert (Bewertung)","Feedback als Kommentar"
Teilnehmer/in101,"Sample Müller",smueller@example.org,41,Abgegeben,{0},"20,00",Ja,-,
Teilnehmer/in102,"Sample Núñez",snunez@example.org,42,Abgegeben,{1},"20,00",Ja,-,
Teilnehmer/in103,"Sample Lee",slee@example.org,43,Abgegeben,{2},"20,00",Ja,-,
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability",\
"Total [Total Pts: up to 30 Score] |70","Lesson 1: Fish [Total Pts: 20 Score] |71"
"Müller","Sample","smueller","101","2024-09-20 10:00:00","Yes","4.50","{0}"
"Núñez","Sample","snunez","102","","Yes","","{1}"
"Lee","Sample","slee","103","","Yes","","{2}"
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Email,\
01 Fish Points Grade <Numeric MaxPoints:20 Weight:5>,Quiz Points Grade,End-of-Line Indicator
#0041,#smueller,Müller,Sample,smueller@example.org,{0},4.5,#
#0042,#snunez,Núñez,Sample,snunez@example.org,{1},,#
#0043,#slee,Lee,Sample,slee@example.org,{2},,#
"""
SHEETS = {"Canvas": CANVAS, "Moodle": MOODLE, "Blackboard": BLACKBOARD, "Brightspace": BRIGHTSPACE}


def sheet(template, *cells):
    return template.format(*cells, "", "", "").encode()
