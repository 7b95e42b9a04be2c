import TestSupport
import Testing

@Suite struct ValueTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    @Test(arguments: [("123\n", "123"), ("123\r\n", "123"), ("123", "123"), ("a\nb\n", "a\nb\n"), ("a\0\n", "a\0\n")])
    func oneLineOfTextLosesItsLineEnd(input: String, stored: String) throws {
        try box.vault("add", "x", input: input).succeed()
        #expect(try box.get("x") == stored)
    }

    @Test func binaryComesBackExactly() throws {
        var random = SeededGenerator(seed: 1)
        let value = random.bytes(1_000_000) + [10]
        try box.run(["vault", "add", "blob"], input: value).succeed()
        let isSame = try box.vault("get", "blob").output == value
        #expect(isSame)
    }

    @Test(arguments: ["", "\n", "\r\n"])
    func emptyInputNeedsRaw(input: String) throws {
        #expect(try box.vault("add", "x", input: input).status == 8)
        #expect(try box.vault("has", "x").status == 3)
        try box.vault("add", "x", "--raw", input: input).succeed()
        #expect(try box.get("x") == input)
    }

    @Test func aValueOnTheCommandLineWarnsWithoutRepeatingIt() throws {
        let added = try box.vault("add", "x", "hunter2").succeed()
        #expect(added.errors.contains("history") && !added.errors.contains("hunter2"))
        #expect(try box.vault("add", "x", "other").status == 6)
        #expect(try box.get("x") == "hunter2")
    }

    @Test func unreadInputIsPointedOut() throws {
        try box.put("x", "old")
        #expect(try box.vault("set", "x", "--note", "n", input: "new\n").succeed().errors.contains("pass -"))
        #expect(try box.get("x") == "old")
        try box.vault("set", "x", "-", "--note", "n", input: "new\n").succeed()
        #expect(try box.get("x") == "new")
    }

    @Test func fieldsStayUnlessNamed() throws {
        try box.write("blob", [0xff, 0])
        try box.vault("add", "db", "--field", "user=app", "--field=url=a=b", "--field-file", "cert=blob").succeed()
        try box.vault("set", "db", "--unset", "user", "--field", "port=5432").succeed()
        let expected = #"{"cert":{"base64":"/wA="},"port":"5432","url":"a=b"}"#
        #expect(try box.get("db").filter { !$0.isWhitespace } == expected)
        #expect(try box.get("db:port") == "5432")
        #expect(try box.vault("get", "db", "user").status == 3)
        #expect(try box.vault("set", "absent", "v", "--existing").status == 3)
    }

    @Test func aReferenceThatFitsBothWaysIsRefused() throws {
        try box.vault("add", "host", "--field", "8080=field").succeed()
        try box.put("host:9090", "entry")
        #expect(try box.get("host:9090") == "entry")
        try box.put("host:8080", "entry")
        #expect(try box.vault("get", "host:8080").status == 6)
        #expect(try box.get("host:8080:value") == "entry")
    }

    @Test func namesAreComparedInNFC() throws {
        try box.put("cafe\u{301}/密码", "v")
        #expect(try box.get("caf\u{e9}/密码") == "v")
        #expect(try box.vault("ls", "cafe\u{301}/").output == Array("caf\u{e9}/密码\n".utf8))
    }

    @Test func anR2SetDerivesItsEndpointAndWarnsOfOddShapes() throws {
        let options = ["--r2", "--account-id", "account-1", "--access-key-id", "key-1", "--jurisdiction", "eu"]
        let added = try box.run(["vault", "add", "r2/a"] + options, input: Array("secret-1\n".utf8)).succeed()
        #expect(added.errors.contains("accountId is not 32 hex digits") && !added.errors.contains("secret-1"))
        #expect(try box.get("r2/a:endpoint") == "https://account-1.eu.r2.cloudflarestorage.com")
        try box.vault("set", "r2/a", input: "secret-2\n").succeed()
        let fields = try box.vault("get", "r2/a").json([String: String].self)
        #expect(
            fields == [
                "accountId": "account-1", "accessKeyId": "key-1", "jurisdiction": "eu", "secretAccessKey": "secret-2",
            ])
        #expect(try box.vault("add", "r2/b", "--r2", input: "s").status == 2)
    }

    @Test func aSecretThatBecomesASetWarnsOfItsOldValue() throws {
        try box.put("x", "old")
        let change = "echo new | vault set x --s3 --access-key-id id"
        #expect(try box.shell(change).succeed().errors.contains("--unset value"))
        #expect(try !box.shell(change + " --unset value").succeed().errors.contains("--unset value"))
    }
}
