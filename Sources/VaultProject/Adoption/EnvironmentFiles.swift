import VaultEnvironment
import VaultMigration
import VaultSystem
import VaultText

/// The files of one environment, each read over the ones before, and held to what a project can have.
package struct EnvironmentFiles: Sendable {
    /// For each file, and for all values once they are filled in.
    package static let largestSize = 16 << 20
    private static let largestVariable = 128 << 10
    private static let mostAssignments = 10_000

    private var file: DotEnv
    private var size = 0

    package init(dialect: DotEnv.Dialect? = nil, inherited: [Bytes]) {
        file = DotEnv(dialect: dialect, inherited: inherited)
    }

    package var assignments: [DotEnv.Assignment] { file.assignments }
    package var variables: [DotEnv.Assignment] { file.variables }
    package var warnings: [String] { file.warnings + variables.flatMap(warnings) }

    func variable(_ name: String) -> DotEnv.Assignment? { file[name] }

    /// `-` is standard input.
    package mutating func read(path: String) throws {
        let file = path == "-" ? File.standardInput : try File.reading(path)
        try read(file.bytes(upTo: Self.largestSize), path: file.name)
    }

    package mutating func read(_ bytes: Bytes, path: String) throws(ProjectError) {
        guard bytes.count <= Self.largestSize else {
            throw .malformed(Place(path: path, line: 1), cause: "an env file holds at most 16 MiB")
        }
        let start = assignments.count
        var failure: ImportError?
        do { try file.read(anyFormat: bytes, from: path, yamlAsJSON: YAMLImport.json) } catch { failure = error }
        // The first fault is named, since ciphertext explains what is odd about the lines below it.
        for index in start..<assignments.count { try check(assignments[index], at: index) }
        if let failure { throw .unreadable(failure) }
    }

    private mutating func check(_ assignment: DotEnv.Assignment, at index: Int) throws(ProjectError) {
        let (name, value) = (assignment.name, assignment.value)
        func refusal(_ cause: String) -> ProjectError { .malformed(assignment.place, cause: cause) }
        guard !name.isEmpty, name.unicodeScalars.allSatisfy(ProjectFile.isInVariableName) else {
            throw refusal("a variable's name holds only letters, digits, _, ., -, [ and ]")
        }
        guard !ProjectFile.isReserved(name) else {
            throw refusal("a project cannot set \(name), which changes how programs run; adopt a copy without it")
        }
        if let tool = Encryptor(ofValue: value), tool.hidesValuesFromPrograms {
            throw .unreadable(ImportError(.encrypted(by: tool), line: assignment.line).from(assignment.source))
        }
        guard !value.contains(.nul) else { throw refusal("\(name) holds a NUL, which no variable can") }
        guard name.utf8.count + value.count + 2 <= Self.largestVariable else {
            throw refusal("\(name) is past the 128 KiB that a variable holds")
        }
        size += value.count
        guard size <= Self.largestSize, index < Self.mostAssignments else {
            throw refusal("an environment's files hold at most 10,000 assignments and 16 MiB of values")
        }
    }

    private func warnings(about variable: DotEnv.Assignment) -> [String] {
        let name = variable.name
        var found: [String] = []
        if variable.value.firstRange(of: ReferenceURL.scheme.utf8) != nil {
            found.append("\(name) holds vault://, which is stored as text; to refer to an entry, edit vault.yaml")
        }
        if (try? EnvironmentFormat.sh.render([Variable(name, [], origin: name, isSecret: false)])) == nil {
            found.append(
                "a shell cannot set \(name), so `vault env` and direnv will fail until you rename it; `vault run` passes it"
            )
        }
        // A shared file's `URL=…${PASSWORD}…` keeps the shared password when a later file sets another.
        for used in variable.fills.compactMap(\.assignment).map({ assignments[$0] }) where used.name != name {
            guard let final = file[used.name], final.value != used.value else { continue }
            found.append("as in Compose, \(name) keeps the \(used.name) of \(used.place), not that of \(final.place)")
            break
        }
        return found.map { "\(variable.place): \($0)" }
    }
}

extension DotEnv.Assignment {
    var place: Place { Place(path: source, line: line) }
}
