import Testing
import VaultCore
import VaultEnvironment
import VaultSystem
import VaultText

func content(_ fields: KeyValuePairs<String, String>, kind: Kind = .secret) -> Content {
    Content(kind: kind, fields: fields.map { Field($0.key, Bytes($0.value.utf8)) })
}

private func variables(_ name: String, _ content: Content) throws -> [Variable] {
    try Variable.all(of: NamedContent(EntryName(name), content), stem: name)
}

private func environment(_ list: VariableList, inheriting items: [String] = []) -> [String] {
    list.applied(to: items.map { Bytes($0.utf8) }).map { String(decoding: $0, as: UTF8.self) }
}

@Suite struct VariableTests {
    let set = content(["accountId": "acct", "accessKeyId": "key-id", "secretAccessKey": "parent-secret"], kind: .r2)

    @Test func readsSelectors() throws {
        #expect(try VariableSelector("/") == .entries(.topLevel))
        #expect(try VariableSelector("app/") == .entries(.folder("app/")))
        #expect(try VariableSelector("app/a=b") == .entries(.name("app/a=b")))
        #expect(try VariableSelector("=x") == .entries(.name("=x")))
        #expect(try VariableSelector("db=a=b:c") == .assignment(variable: "db", reference: "a=b:c"))
        #expect(try VariableSelector("DB=vault://a") == .assignment(variable: "DB", reference: "a"))
    }

    @Test func derivesNames() throws {
        let derived = try variables("2fa/clé-x", content(["value": "1", "username": "2"]))
        #expect(derived.map(\.name) == ["_2FA_CL__X_USERNAME", "_2FA_CL__X"])
        #expect(derived.map(\.isSecret) == [false, true])
    }

    @Test func laterSelectorsWinAndClashesFail() throws {
        let (dash, dot) = (try variables("a-b", content(["value": "1"])), try variables("a.b", content(["value": "2"])))
        var list = VariableList()
        try list.select(dash)
        try list.select(dot)
        #expect(environment(list, inheriting: ["A_B=0", "A_BC=3", "odd"]) == ["A_BC=3", "odd", "A_B=2"])
        #expect(throws: EnvironmentError.clash(variable: "A_B", first: "a-b", second: "a.b")) {
            try list.select(dash + dot)
        }
    }

    @Test(arguments: ["path", "ld_preload", "bash-env", "vault_key_command", "vault_new_passphrase", "vault_file"])
    func refusesReservedNames(name: String) throws {
        let derived = try variables(name, content(["value": "x"]))
        var list = VariableList()
        #expect(throws: EnvironmentError.reserved(variable: derived[0].name, origin: name)) { try list.select(derived) }
    }

    @Test func aSetClearsWhatItDoesNotGive() throws {
        var list = VariableList()
        try list.select(variables("media", set))
        let stale = ["AWS_PROFILE=x", "AWS_SESSION_TOKEN=x", "R2_BUCKET=x", "AWS_REGION=x"]
        let items = environment(list, inheriting: stale + ["CLOUDFLARE_API_TOKEN=kept"])
        #expect(items.filter(stale.contains).isEmpty)
        #expect(items.contains("CLOUDFLARE_API_TOKEN=kept"))
        #expect(items.contains("AWS_ENDPOINT_URL_S3=https://acct.r2.cloudflarestorage.com"))
    }

    @Test func aSetWithoutAnEndpointIsRefused() throws {
        var broken = set
        broken["accountId"] = Bytes("not a label".utf8)
        let expected = EnvironmentError.noEndpoint(try EntryName("media"))
        #expect(throws: expected) { try variables("media", broken) }
    }

    @Test func parentSecretsAreFoundInAnyValue() throws {
        var parents = ParentSecrets(of: [set])
        var inherited = ["A=s3://key:parent-secret@host", "B=other", "C=cGFyZW50LXNlY3JldA=="].map { Bytes($0.utf8) }
        #expect(parents.remove(from: &inherited).map(\.name) == ["A", "C"])
        #expect(inherited == [Bytes("B=other".utf8)])
        let copy = try variables("copy", content(["value": "parent-secret"]))
        #expect(throws: EnvironmentError.holdsParentSecret(origin: "copy")) { try parents.check(copy) }
    }
}
