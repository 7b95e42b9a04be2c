import TestSupport
import Testing
import VaultCore
import VaultEnvironment
import VaultSystem
import VaultText

private func render(_ value: String, _ format: EnvironmentFormat, as name: String = "A") throws -> String {
    let variable = Variable(name, Bytes(value.utf8), origin: "a", isSecret: true)
    return String(decoding: try format.render([variable]), as: UTF8.self)
}

private func refusal(_ value: Bytes, _ format: EnvironmentFormat, as name: String = "A") -> Unfitness? {
    do {
        _ = try format.render([Variable(name, value, origin: "a", isSecret: true)])
    } catch {
        if case .unfit(_, _, let reason) = error { return reason }
    }
    return nil
}

@Suite struct FormatTests {
    @Test func quotesForEachReader() throws {
        #expect(try render("it's \\", .fish) == "set -gx A 'it\\'s \\\\'\n")
        #expect(try render("a \"b\" #", .docker) == "A=a \"b\" #\n")
        #expect(try render("$a\n\"`\\n", .systemd) == "A=\"\\$a\n\\\"\\`\\\\n\"\n")
        #expect(try render("$a #\n", .dotenv) == "A='$a #\n'\n")
        #expect(try render("it's\r", .dotenv) == "A=\"it's\\r\"\n")
        #expect(try render("c:\\dir\\", .dotenv) == "A=c:\\dir\\\n")
        #expect(try render("hi", .k8s, as: "NO").hasSuffix("data:\n  \"NO\": \"aGk=\"\n"))
    }

    @Test func refusesWhatAReaderWouldChange() {
        for format in EnvironmentFormat.allCases {
            let holdsNUL = format == .json || format == .k8s
            let holdsBytes = format == .sh || format == .fish || format == .k8s
            #expect(refusal([97, 0], format) == (holdsNUL ? nil : .nul))
            #expect(refusal([0xff], format) == (holdsBytes ? nil : .notText))
        }
        #expect(refusal(Bytes("a\nb".utf8), .docker) == .lineBreak)
        for value in ["a\"b#c", "\"", "\"\"a", "a\"\"\"\nb"] { #expect(refusal(Bytes(value.utf8), .fly) == .quoting) }
        #expect(refusal(Bytes("a\r".utf8), .docker) == .lineBreak)
        #expect(refusal(Bytes("${HOME}".utf8), .dotenv) == .expansion)
        #expect(refusal(Bytes("it's $5".utf8), .dotenv) == .quoting)
        #expect(refusal(Bytes("\u{ffff}".utf8), .systemd) == .nonCharacter)
        #expect(refusal([97], .sh, as: "OPTIND") == .ownVariable("OPTIND"))
        #expect(refusal([97], .github, as: "GITHUB_SHA") == .ownVariable("GITHUB_SHA"))
        #expect(refusal([97], .github, as: "GITHUB_TOKEN") == nil)
    }

    @Test func clearsOnlyPlainNames() throws {
        let cleared = ["OLD", "a;b"].map { Variable($0, nil, origin: "", isSecret: false) }
        #expect(try EnvironmentFormat.sh.render(cleared) == Bytes("unset OLD\n".utf8))
    }
}

@Suite struct TemplateTests {
    private func fill(_ text: String, with value: String) throws -> String {
        let template = try Template(Bytes(text.utf8))
        let values = template.placeholders.map { _ in Bytes(value.utf8) }
        return String(decoding: try template.filled(with: values), as: UTF8.self)
    }

    @Test func fillsOnlyItsOwnPlaceholders() throws {
        #expect(
            try fill("{{ .Name }} {{{vault://a}}} {{", with: "{{ vault://b }}") == "{{ .Name }} {{{ vault://b }}} {{")
        let template = try Template(Bytes("\n{{\tvault://my db:user | sh }}".utf8))
        #expect(template.placeholders.map { "\($0.line) \($0.reference)" } == ["2 my db:user"])
    }

    @Test func appliesFilters() throws {
        let text = "{{vault://a|json}} {{vault://a|sh}} {{vault://a|url}} {{ vault://a | base64 | json }}"
        #expect(try fill(text, with: "'\"") == #""'\"" ''\''"' %27%22 "JyI=""#)
    }

    @Test func namesTheLineOfAFault() {
        #expect(throws: EnvironmentError.unclosedPlaceholder(line: 2)) { try fill("\n{{ vault://a\n}}", with: "") }
        #expect(throws: EnvironmentError.unknownFilter(line: 1)) { try fill("{{ vault://a | yaml }}", with: "") }
    }

    /// Base64 makes 4 MiB of 3.
    @Test(arguments: [("", 86), ("| base64", 64)]) func refusesAnOutputPastItsLimit(filter: String, line: Int) throws {
        let template = try Template(Bytes(String(repeating: "{{ vault://a \(filter) }}\n", count: 400).utf8))
        let values = Array(repeating: Bytes(repeating: 97, count: 3 << 20), count: 400)
        let reason = Unfitness.tooLarge(limit: "a filled template holds at most 256 MiB")
        #expect(throws: EnvironmentError.unfit(origin: "a", target: "line \(line)", reason)) {
            try template.filled(with: values)
        }
    }

    @Test func anyTextParsesOrFailsCleanly() {
        var random = SeededGenerator(seed: 1)
        let parts = ["{{", "{", "}}", "}", "vault://", "{{vault://", "|", " ", "\n", "é"]
        for _ in 0..<2000 {
            let text = (0..<random.number(0..<8)).map { _ in random.pick(parts) }.joined()
            guard let output = try? fill(text, with: "X") else { continue }
            #expect(output == text || output.utf8.contains(UInt8(ascii: "X")))
        }
    }
}

@Suite struct GitCredentialTests {
    private func candidates(_ request: String) throws -> [String] {
        try GitCredential(request: Bytes(request.utf8)).candidates.map(\.text)
    }

    @Test func keepsProtocolsUsersAndPathsApart() throws {
        let expected = ["git/a%40b@host/x.git", "git/host/x.git", "git/a%40b@host", "git/host"]
        #expect(try candidates("protocol=https\nhost=Host\nusername=a@b\npath=x.git/\n") == expected)
        #expect(try candidates("protocol=http\nhost=host:8080\n").first == "git/http://host:8080")
        #expect(try candidates("protocol=https\nhost=a@host\n").isEmpty)
        #expect(try candidates("protocol=https\n\nhost=host\n").isEmpty)
    }

    @Test func aValueCannotAddAttributes() throws {
        let entry = NamedContent(try EntryName("git/host"), content(["value": "x\nhost=other"]))
        #expect(throws: EnvironmentError.self) { try GitCredential.answer(from: entry) }
    }
}
