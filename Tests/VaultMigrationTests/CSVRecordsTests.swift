import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct CSVRecordsTests {
    @Test func aGroupIsKeptUnlessItIsTheRootOfADatabase() throws {
        #expect(try Import(sample: "csv-group-dropped.csv").names == ["production/db", "staging/cache"])
        #expect(try Import("Group,Title,Password\nprod,db,a\nprod/eu,db,b\n").names == ["prod/db", "prod/eu/db"])
        #expect(try Import("Group,Title,Password,Icon\nMine,db,a,0\nMine/eu,db,b,0\n").names == ["db", "eu/db"])
    }

    @Test func keePassHeaders() throws {
        let result = try Import(sample: "csv-headers.csv")
        #expect(result.names == ["Office router", "Bike lock"] && result.warnings.isEmpty)
        #expect(result.fields("Office router") == ["username": "admin", "value": "made-up-1", "notes": "in the hall"])
        #expect(result.content("Office router")?.metadata.note == "")
    }

    @Test(arguments: [(#"a\"b\\"#, #"a"b\"#), (#"a\b""c\\"#, #"a\b"c\\"#)])
    func keePassEscapesCountOnlyIfTheWholeFileFollowsThem(cell: String, password: String) throws {
        let text =
            "\"Account\",\"Login Name\",\"Password\",\"Web Site\",\"Comments\"\n\"a\",\"\",\"\(cell)\",\"\",\"\"\n"
        #expect(try Import(text).values == ["a": password])
    }

    @Test func keePassReferencesAndTheRecycleBinGetAWarning() throws {
        #expect(try Import(sample: "keepass-ref.csv").warns("line 3", "db replica", "KeePass reference"))
        let result = try Import(
            "Group,Title,Password\nRoot,a,{USERNAME}1\nRoot/Recycle Bin/x,b,2\nRoot/Papierkorb,c,3\n")
        #expect(result.names == ["a"])
        #expect(result.warns("line 2", "placeholder") && result.warns("line 3", "recycle bin"))
    }

    @Test func ofTwoColumnsWithOneRoleNeitherIsLost() throws {
        #expect(try Import(sample: "csv-two-columns.csv").fields("Wiki")["url"] == "https://wiki.example.test")
        let result = try Import("name,password,value,url,website\na,,1,,x\nb,2,3,y,z\n")
        #expect(result.fields("a") == ["value": "1", "url": "x"])
        #expect(result.fields("b") == ["value": "2", "value-2": "3", "url": "y", "website": "z"])
    }

    @Test func aKeyBesideANameNeverNamesTheEntry() throws {
        let result = try Import("name,key,password\n,hunter2,x\n")
        #expect(result.fields("untitled") == ["key": "hunter2", "value": "x"] && result.warns("line 2", "no title"))
    }

    @Test func unknownHeadersAskForAColumn() throws {
        let text = "Ding,Wer,Geheim,Notes\nWiki,ann,pw,hi\n"
        #expect(failure { try Import(text) }?.cause == .noColumn(for: "password"))
        #expect(failure { try Import("Ding,Password\na,b\n") }?.cause == .noColumn(for: "title"))
        #expect(try Import("Ding,Username,Password\na,ann,b\n").warns("--column title="))
        let chosen = try Import(text, columns: [.title: "ding", .username: "Wer", .password: "Geheim"])
        #expect(chosen.fields("Wiki") == ["username": "ann", "value": "pw", "notes": "hi"] && chosen.warnings.isEmpty)
        #expect(failure { try Import(text, columns: [.title: "Titel"]) }?.cause == .noSuchColumn(["Titel"]))
        #expect(failure { try Import("A=1", columns: [.title: "A"]) }?.cause == .noSuchColumn(["A"]))
        let overruled = try Import("name,password,pin\na,old,new\n", columns: [.password: "pin"])
        #expect(overruled.fields("a") == ["password": "old", "value": "new"])
    }

    @Test(arguments: ["otpUrl", "otpSecret"])
    func dashlane(otp: String) throws {
        let result = try Import(
            "username,username2,username3,title,password,note,url,category,\(otp)\nu,v,,T,p,,,Work,S\n")
        #expect(result.fields("Work/T") == ["username": "u", "username2": "v", "value": "p", "otp": "S"])
        #expect(try Import("title,note\nPlan,codes\n").values == ["Plan": "codes"])
    }

    @Test func protonPass() throws {
        let result = try Import(
            "type,name,url,email,username,password,note,totp,createTime,modifyTime,vault\nlogin,T,,a@b,,p,,,1,2,Home\n")
        #expect(result.fields("Home/T") == ["username": "a@b", "email": "a@b", "value": "p"])
    }

    @Test func bitwardenCollectionsAndArchive() throws {
        let result = try Import(
            "collections,name,archivedDate,login_password\n\"Ops,Dev/Web\",T,2026-01-02,p\nOps,U,,q\n")
        #expect(result.values == ["Ops/T": "p", "Ops/U": "q"])
        #expect(result.entries.map(\.content.metadata.tags) == [["Dev/Web", "archived"], []])
    }

    @Test func lastPass() throws {
        let result = try Import(
            """
            url,username,password,totp,extra,name,grouping,fav
            https://a.example,u,p&amp;q,,,A,Work\\Infra,0
            http://sn,,,,codes,B,(none),0
            http://group,,,,,,Empty,0
            """)
        #expect(result.names == ["Work/Infra/A", "B"] && result.fields("B") == ["value": "codes"])
        #expect(result.warns("line 2", "HTML escape"))
    }

    @Test func nordPass() throws {
        let result = try Import(
            """
            name,url,username,password,note,cardnumber,folder,type,custom_fields
            A,,u,p,,,Work,password,"[{""type"":""hidden"",""label"":""PIN"",""value"":""0042""}]"
            Visa,,,,,4111,,credit_card,
            Work,,,,,,,folder,
            """)
        #expect(result.fields("Work/A") == ["username": "u", "value": "p", "PIN": "0042"])
        #expect(result.fields("Visa") == ["cardnumber": "4111"] && result.entries.count == 2)
    }

    @Test(arguments: [
        "Title,URL,Username,Password,Notes,OTPAuth\na.example,https://a.example/,u,p,,\n",
        "url,username,password,httpRealm,formActionOrigin\nhttps://a.example,u,p,,\n",
        "Name,Url,Login,Pwd,Note,Folder,Rf_fields\na.example,,u,p,,/,User$:txt:u,Password$:pwd:p\n",
    ])
    func appleFirefoxAndRoboForm(text: String) throws {
        let result = try Import(text)
        #expect(result.values == ["a.example": "p"] && result.fields("a.example")["username"] == "u")
        #expect(result.warnings.isEmpty)
    }

    @Test(arguments: ["", #""Title","Field","Value","Field","Value",.........,"Note"\#n"#])
    func enpassHasLabelsInPlaceOfAHeader(legend: String) throws {
        let wiki = "Wiki,Username,ann,*Password,p,MORE,,One-time code,S,*PIN,7,a note\n"
        let result = try Import(legend + wiki + "Mail,E-mail,a@b.example,*Password,q\nPlan,codes\n")
        #expect(result.values == ["Wiki": "p", "Mail": "q", "Plan": "codes"] && result.warnings.isEmpty)
        #expect(result.fields("Wiki") == ["username": "ann", "value": "p", "otp": "S", "PIN": "7", "notes": "a note"])
        #expect(try Import(wiki).content("Wiki")?.text("notes") == "a note")
        #expect(failure { try Import("Plan,codes,,,".data, format: .enpass) }?.line == 1)
    }

    @Test(arguments: [
        "Work,Login,ann,hunter2,https://a.example,Secret\nWork,Mail,bob,q,,\n",
        "Wiki,ann,p,x\nSite,user,password,ann@a.example\nMail,bob,q,y\n",
    ])
    func aRowOfDataIsNoHeader(text: String) {
        #expect([.noColumn(for: "title"), .noColumn(for: "password")].contains(failure { try Import(text) }?.cause))
    }

    @Test(arguments: [
        "name,username,password,folder parent path\nWiki,ann,p,Work/Infra",
        "Path,Entry Name,User ID,Password\nWork/Infra,Wiki,ann,p",
        "Titel;Benutzername;Passwort;Gruppe\nWiki;ann;p;Work/Infra",
        "Display_Name,Login_Username,Login_Password,shared_folder\nWiki,ann,p,Work/Infra",
        "| Folder | Name | User | Password |\n|---|:--|---|---|\n| Work/Infra | Wiki | ann | p |",
        "!group_name,title,username,password,!group_name\nWork/Infra,Wiki,ann,p,Work/Infra",
        """
        !type,!group_id,!group_name,!group_parent,title,username,password,id
        entry,2,,,Wiki,ann,p,e
        group,1,Work,0,,,,
        group,2,Infra,1,,,,
        """,
    ])
    func otherTablesKeepTheirFoldersAndTitles(text: String) throws {
        let result = try Import(text)
        #expect(result.names == ["Work/Infra/Wiki"])
        #expect(result.fields("Work/Infra/Wiki") == ["username": "ann", "value": "p"])
    }

    @Test func aTableIsNotTakenForEnpassByItsCells() throws {
        let text = "name,username,url,password,note\na,Login,x,Password,n\nb,User,y,Password,n\n"
        #expect(try Import(text).values == ["a": "Password", "b": "Password"])
    }

    @Test func aRepeatedColumnLosesNothing() throws {
        #expect(try Import("name,password,url,url\na,p,x,y").fields("a") == ["value": "p", "url": "x", "url-2": "y"])
    }

    @Test func keeperHasNoHeader() throws {
        let text = #""Work\DB","T","u","p","","n","Team","PIN","7","TFC:Keeper","otpauth://totp/?secret=GE""#
        #expect(failure { try Import(text) }?.cause == .noColumn(for: "password"))
        let fields = try Import(text.data, format: .keeper).fields("Team/Work/DB/T")
        #expect(
            fields == ["username": "u", "value": "p", "PIN": "7", "otp": "otpauth://totp/?secret=GE", "notes": "n"])
        #expect(failure { try Import("a,b,c".data, format: .keeper) }?.line == 1)
    }
}
