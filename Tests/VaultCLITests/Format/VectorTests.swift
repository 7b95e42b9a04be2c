import TestSupport
import Testing

@Suite struct VectorTests {
    @Test(arguments: try FormatVector.all())
    func verifyGivesTheListedResult(vector: FormatVector) throws {
        let outcome = try Sandbox().vault("verify", "--vault", vector.path, with: vector.variables)
        #expect(outcome.status == vector.status)
        #expect(outcome.errors.contains(vector.message))
        #expect(outcome.output.isEmpty)
    }

    @Test(arguments: try FormatVector.all().filter { $0.reads != nil })
    func aKeyListsWhatItReads(vector: FormatVector) throws {
        let outcome = try Sandbox().vault("ls", "--vault", vector.path, with: vector.variables).succeed()
        #expect(outcome.lines == vector.reads)
    }

    /// `get` checks less than `verify` does, and that must still be enough.
    @Test(arguments: try FormatVector.all().filter { $0.file.hasPrefix("format2-dev-") && $0.member == "ci" })
    func aWriterOfOneFolderDecidesNoValueInAnother(vector: FormatVector) throws {
        let outcome = try Sandbox().vault("get", "prod/token", "--vault", vector.path, with: vector.variables)
        #expect(outcome.status == vector.status)
        #expect(outcome.text == (vector.status == 0 ? "value of prod/token" : ""))
    }

    @Test func everyFileIsListed() throws {
        let files = try Sandbox().list(Project.fixture("vectors")).filter { $0.hasSuffix(".vault") }
        let listed = try Set(FormatVector.all().map(\.file)).sorted()
        #expect(files == listed)
    }

    @Test(arguments: [["get", "token"], ["set", "token", "--generate"], ["info"]])
    func aNewerFormatAsksForANewerReleaseAndIsLeftAlone(command: [String]) throws {
        let sandbox = try Sandbox()
        let newer = try sandbox.read(Project.fixture("vectors/file-format-3.vault"))
        try sandbox.write("secrets.vault", newer)
        let outcome = try sandbox.run(["vault"] + command)
        #expect(outcome.status == 5)
        #expect(outcome.errors.contains("has format 3"))
        #expect(outcome.errors.contains("newer release"))
        #expect(try sandbox.read("secrets.vault") == newer)
    }
}
