import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct JSONRecordsTests {
    @Test func bitwardenGivesWhatItsCSVGives() throws {
        let result = try Import(sample: "json-records.json")
        let sheet =
            "folder,name,login_uri,login_username,login_password\nWork,Wiki,https://wiki.example.test,ann,made-up-pw"
        #expect(try result.entries == Import(sheet).entries && result.warnings.isEmpty)
    }

    @Test func bitwardenItemsOfEveryType() throws {
        let result = try Import(
            """
            {"collections": [{"id": "c", "name": "Ops"}], "items": [
              {"type": 1, "name": "A", "collectionIds": ["c"], "passwordHistory": [{"password": "old"}],
               "login": {"password": "p", "totp": "S", "uris": [{"match": 0, "uri": "x"}, {"uri": "y"}]}},
              {"type": 2, "name": "B", "notes": "codes", "secureNote": {"type": 0},
               "fields": [{"name": "password", "value": "q", "type": 1}, {"name": "none", "value": null}]},
              {"type": 4, "name": "C", "identity": {"title": "Dr", "ssn": "1"}},
              {"type": 1, "name": "D", "deletedDate": "2026-01-02", "login": {"password": "r"}}]}
            """)
        #expect(result.names == ["Ops/A", "B", "C"])
        #expect(result.fields("Ops/A") == ["value": "p", "otp": "S", "url": "x", "uris": "y"])
        #expect(result.fields("B") == ["value": "codes", "password": "q"])
        #expect(result.fields("C") == ["identity.title": "Dr", "identity.ssn": "1"])
        #expect(result.warns("passwordHistory") && result.warns("line 7", "recycle bin"))
    }

    @Test(arguments: [
        // 1Password's export.data
        """
        {"accounts": [{"attrs": {"name": "Ann"}, "vaults": [{"attrs": {"name": "Work"}, "items": [
          {"uuid": "1", "categoryUuid": "001", "state": "active", "overview": {"title": "Wiki", "url": "x", "urls": [{"url": "x"}]},
           "details": {"loginFields": [{"name": "e", "designation": "username", "value": "u"}, {"name": "pw", "designation": "password", "value": "p"}],
             "sections": [{"title": "", "fields": [{"title": "PIN", "value": {"concealed": "7"}}, {"title": "code", "value": {"totp": "S"}}]}]}}]}]}]}
        """,
        // 1Password's command line
        """
        {"id": "1", "title": "Wiki", "vault": {"id": "2", "name": "Work"}, "category": "LOGIN", "urls": [{"label": "w", "href": "x"}],
         "fields": [{"id": "a", "purpose": "USERNAME", "label": "who", "value": "u"}, {"id": "b", "type": "CONCEALED", "label": "password", "value": "p"},
           {"id": "notesPlain", "purpose": "NOTES", "label": "notesPlain"}, {"label": "PIN", "value": "7"}, {"type": "OTP", "label": "c", "value": "S"}]}
        """,
        // Proton Pass
        """
        {"encrypted": false, "version": "1", "vaults": {"id": {"name": "Work", "items": [
          {"itemId": "1", "state": 1, "createTime": 1, "data": {"type": "login", "metadata": {"name": "Wiki", "note": ""},
            "extraFields": [{"fieldName": "PIN", "type": "hidden", "data": {"content": "7"}}],
            "content": {"itemUsername": "u", "password": "p", "urls": ["x"], "totpUri": "S", "passkeys": []}}}]}}}
        """,
        // Enpass
        """
        {"folders": [{"uuid": "f", "title": "Work", "parent_uuid": ""}], "items": [
          {"title": "Wiki", "uuid": "1", "category": "login", "template_type": "login.default", "trashed": 0, "folders": ["f"], "fields": [
            {"label": "Name", "type": "username", "value": "u"}, {"label": "Kennwort", "type": "password", "value": "p"},
            {"label": "Web", "type": "url", "value": "x"}, {"label": "Code", "type": "totp", "value": "S"},
            {"label": "PIN", "type": "pin", "value": "7"}, {"label": "Old", "value": "8", "deleted": 1}]}]}
        """,
        // Keeper
        """
        {"shared_folders": [{"path": "Work"}], "records": [{"title": "Wiki", "uid": "1", "$type": "login", "login": "u", "password": "p",
          "login_url": "x", "totp": "S", "custom_fields": {"$pinCode:PIN": "7"}, "folders": [{"shared_folder": "Work", "can_edit": true}]}]}
        """,
        #"[{"folder": "Work", "title": "Wiki", "login": "u", "password": "p", "url": "x", "otp": "S", "PIN": 7}]"#,
    ])
    func everyManagerGivesTheSameEntry(text: String) throws {
        let result = try Import(text)
        #expect(result.names == ["Work/Wiki"] && result.warnings == [])
        #expect(result.fields("Work/Wiki") == ["username": "u", "value": "p", "url": "x", "otp": "S", "PIN": "7"])
    }

    @Test func aListOfKeysAndValues() throws {
        #expect(try Import(sample: "json-array-message.json").values == ["DB_PASS": "made-up-pw"])
        #expect(try Import(#"[{"secretKey": "A", "secretValue": "1"}]"#).values == ["A": "1"])
    }

    @Test func unknownKeysAskForAColumn() throws {
        let list = #"[{"was": "Wiki", "auth": {"geheim": "p"}}]"#
        #expect(failure { try Import(list) }?.cause == .noColumn(for: "password"))
        #expect(try Import(#"{"all": \#(list)}"#).warns("line 1", "'all'", "--column"))
        for text in [list, #"{"all": \#(list)}"#] {
            #expect(try Import(text, columns: [.title: "was", .password: "auth.geheim"]).values == ["Wiki": "p"])
        }
    }

    @Test func settingsStayFlat() throws {
        let text = #"{"token": "t", "users": [{"name": "a", "password": "p"}]}"#
        #expect(try Import(text).names == ["token", "users/0/name", "users/0/password"])
        let flat = try Import(sample("json-records.json"), format: .flatJSON)
        #expect(flat.values["items/0/login/password"] == "made-up-pw" && flat.warnings.isEmpty)
    }

    @Test func aPrivateKeyIsTheValueOfAnItemWithoutAPassword() throws {
        let item = #"{"type": 5, "name": "K", "notes": "n", "collectionIds": null, "sshKey": {"privateKey": "k"}}"#
        let result = try Import("[\(item)]")
        #expect(result.fields("K") == ["value": "k", "notes": "n"] && result.content("K")?.metadata.note == "")
    }

    @Test func aFileInAFieldOf1PasswordIsNamedAsSkipped() throws {
        let field = #"{"title": "scan", "value": {"file": {"fileName": "a.pdf", "documentId": "d"}}}"#
        let details = #"{"password": "p", "sections": [{"title": "", "fields": [\#(field)]}]}"#
        let result = try Import(#"[{"categoryUuid": "005", "overview": {"title": "A"}, "details": \#(details)}]"#)
        #expect(result.fields("A") == ["value": "p"] && result.warns("scan.file"))
    }

    @Test(arguments: [
        #"{"projects": [{"id": "p", "name": "Work"}], "secrets": [{"id": "s", "key": "A", "value": "p", "projectIds": ["p"]}]}"#,
        #"[{"id": "1", "name": "A", "fullname": "Work/A", "group": "Work", "password": "p", "last_modified_gmt": "1"}]"#,
    ])
    func commandLineToolsLeaveOutTheirOwnRecords(text: String) throws {
        let result = try Import(text)
        #expect(result.entries == [NamedContent(try EntryName("Work/A"), Content(value: "p".data))])
        #expect(result.warnings.isEmpty)
    }

    @Test(arguments: [
        #""folders": [{"id": "f", "name": "Work", "items": [{"name": "B", "password": "kept"}]}]"#,
        #""projects": [{"id": "p", "token": "kept"}]"#,
    ])
    func whatOnlyLooksLikeAListOfFoldersIsKept(member: String) throws {
        let result = try Import(#"{"items": [{"name": "A", "password": "p"}], \#(member)}"#)
        #expect(result.values["A"] == "p" && result.values.values.contains("kept") && result.warns("their numbers"))
    }

    @Test(arguments: [
        #"{"items": {"3f2a9c1e-1111-4222-8333-444455556666": {"title": "A", "password": "p"}}}"#,
        #"{"environment": ["DB_PASS=p"]}"#,
    ])
    func aNameThatItsOwnerWouldNotKnowGetsAWarning(text: String) throws {
        #expect(try Import(text).warns("line 1", "their numbers"))
        #expect(try Import(text.data, format: .flatJSON).warnings.isEmpty)
    }

    @Test(arguments: [
        (#"{"tokens": [{"label": "a", "digits": 6, "secret": [72, -34]}]}"#, "list of bytes"),
        (#"[{"name": "a", "password": "p", "children": [{"name": "b", "password": "q"}]}]"#, "inside items"),
        (#"{"encrypted": false, "folders": [{"id": "f", "name": "Work"}], "items": []}"#, "no items"),
        ("{\"a\": 1}\n{\"a\": 2}", "jq --slurp"),
    ])
    func whatWouldGiveNonsenseIsRefused(text: String, cause: String) {
        #expect(failure { try Import(text) }?.description.contains(cause) == true)
    }

    @Test(arguments: [
        #"{"schemaVersion": 4, "services": [{"name": "a", "secret": "GE", "otp": {"digits": 8, "period": 60, "tokenType": "TOTP"}}]}"#,
        #"[{"account": "a", "secret": "GE", "kind": "TOTP", "digits": "8", "timer": "60"}]"#,
    ])
    func authenticatorsSpellAPeriodInTheirOwnWays(text: String) throws {
        let result = try Import(text)
        #expect(result.names == ["a"] && result.fields("a")["otp"] == "otpauth://totp/?secret=GE&digits=8&period=60")
    }

    @Test func aSeedKeepsItsParameters() throws {
        let result = try Import(
            #"[{"label": "a", "secret": "GE", "digits": 8, "type": "TOTP", "algorithm": "SHA256"}]"#)
        #expect(result.fields("a")["otp"] == "otpauth://totp/?secret=GE&algorithm=SHA256&digits=8")
    }
}
