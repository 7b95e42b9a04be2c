import VaultEnvironment
import VaultMigration
import VaultText

/// The variables that Compose gives a service from its env files, each read over the ones before.
package struct ComposeEnvironment: Sendable {
    /// For each file, and for all values once they are filled in.
    package static let largestSize = 16 << 20
    package static let mostDefinitions = 10_000

    package struct Definition: Sendable {
        package let name: String
        package let value: ComposeValue
        package let place: Place
    }

    /// Those that a later one overrides are still here, since a value may refer to them.
    package private(set) var definitions: [Definition] = []
    private var lineWarnings: [String] = []
    private var names: [String] = []
    private var latest: [String: Int] = [:]
    private var size = 0
    private let inherited: [String: Bytes]

    /// `inherited` holds `NAME=value` items. They fill in only what the files do not define, though Compose would let
    /// them win: a shell that has loaded one environment must not put its passwords into another.
    package init(inherited: [Bytes]) {
        self.inherited = inherited.reduce(into: [:]) { values, item in
            let name = item.prefix { $0 != .equalsSign }
            values[String(decoding: name, as: UTF8.self)] = Bytes(item.dropFirst(name.count + 1))
        }
    }

    /// The definitions that count, in the order in which their names first came.
    package var variables: [Definition] { names.compactMap(variable) }

    /// Wherever the value that Compose reads may not be the one that was meant.
    package var warnings: [String] { lineWarnings + variables.compactMap(staleReference) }

    func variable(_ name: String) -> Definition? { latest[name].map { definitions[$0] } }

    package mutating func read(_ bytes: Bytes, path: String) throws(ProjectError) {
        guard bytes.count <= Self.largestSize else {
            throw .malformed(Place(path: path, line: 1), cause: "an env file holds at most 16 MiB")
        }
        var scanner = try ComposeScanner(bytes, path: path)
        while let statement = try scanner.next() {
            guard let value = try value(of: statement) else { continue }
            let definition = Definition(name: statement.name, value: value, place: statement.place)
            size += value.bytes.count
            try check(definition)
            if latest.updateValue(definitions.count, forKey: definition.name) == nil { names.append(definition.name) }
            definitions.append(definition)
        }
    }

    private mutating func value(of statement: ComposeScanner.Statement) throws(ProjectError) -> ComposeValue? {
        var value = ComposeValue()
        let name = statement.name
        switch statement.value {
        case .literal(let text): value.append(text, from: .literal)
        case .absent:
            guard let found = inherited[name], latest[name] == nil else {
                // The line may be a stray part of a secret, so it is not shown.
                warn(statement, "skipped a line that has no =")
                return nil
            }
            value.append(found, from: .inherited(name: name))
        case .expandable(let text, let isQuoted):
            if !isQuoted, ["`", "#", "“", "‘"].contains(where: { text.starts(with: $0.utf8) }) {
                warn(statement, "\(name) starts with a backtick, a curly quote or #, which Compose keeps as part of it")
            }
            if !isQuoted, Self.holdsAnAssignment(text) {
                warn(statement, "Compose reads all the rest of the line as the value of \(name), further = signs too")
            }
            value = try expanded(text, of: statement)
        }
        for (_, source) in value.pieces {
            guard case .inherited(let other) = source else { continue }
            warn(statement, "\(name) takes \(other) from this shell, and keeps the value that it has now")
        }
        if value.bytes.firstRange(of: ReferenceURL.scheme.utf8) != nil {
            warn(statement, "\(name) holds vault://, which is stored as text; to refer to an entry, edit vault.yaml")
        }
        return value
    }

    private mutating func expanded(
        _ text: Bytes, of statement: ComposeScanner.Statement
    ) throws(ProjectError) -> ComposeValue {
        var interpolation = Interpolation { [definitions, latest, inherited] name in
            latest[name].map { (definitions[$0].value.bytes, .definition($0)) }
                ?? inherited[name].map { ($0, .inherited(name: name)) }
        }
        do { try interpolation.expand(text[...]) } catch {
            throw .malformed(statement.place, cause: "\(statement.name) \(error.cause)")
        }
        if let unset = interpolation.unset.first {
            let what = unset.map { "uses \($0), which is not set above it" } ?? "has a $ that starts no known variable"
            warn(statement, "\(statement.name) \(what): Compose reads that as nothing. Single quotes keep a $")
        }
        return interpolation.value
    }

    private func check(_ definition: Definition) throws(ProjectError) {
        let name = definition.name
        let bytes = definition.value.bytes
        func refusal(_ cause: String) -> ProjectError { .malformed(definition.place, cause: cause) }
        guard !Self.isEncodedToken(name: Bytes(name.utf8), value: bytes) else {
            throw refusal("this line looks like part of a value; a value of several lines needs quotes")
        }
        guard !ProjectFile.isReserved(name) else {
            throw refusal("a project cannot set \(name), which changes how programs run; adopt a copy without it")
        }
        if let tool = Encryptor(ofValue: bytes), tool.hidesValuesFromPrograms {
            throw refusal("\(name) is still encrypted by \(tool.rawValue); decrypt the file, and pipe it in as -")
        }
        guard !bytes.contains(.nul) else { throw refusal("\(name) holds a NUL, which no variable can") }
        guard name.utf8.count + bytes.count + 2 <= Interpolation.largestValue else {
            throw refusal("\(name) is past the 128 KiB that a variable holds")
        }
        guard size <= Self.largestSize, definitions.count < Self.mostDefinitions else {
            throw refusal("an environment's files hold at most 10,000 assignments and 16 MiB of values")
        }
    }

    /// A shared file's `URL=…${PASSWORD}…` keeps the shared password when a later file sets another.
    private func staleReference(in variable: Definition) -> String? {
        for (_, source) in variable.value.pieces {
            guard case .definition(let index) = source, case let used = definitions[index], used.name != variable.name,
                let final = self.variable(used.name), final.value.bytes != used.value.bytes
            else { continue }
            return "\(variable.place): as in Compose, \(variable.name) keeps the \(used.name) of \(used.place), "
                + "not that of \(final.place)"
        }
        return nil
    }

    /// As in a shell's `export A=1 B=2`.
    private static func holdsAnAssignment(_ text: Bytes) -> Bool {
        text.split(separator: .space).dropFirst().contains { word in
            let name = word.prefix { $0.isASCIIAlphanumeric && !$0.isASCIILowercase || $0 == UInt8(ascii: "_") }
            return name.count > 1 && word.dropFirst(name.count).first == .equalsSign
        }
    }

    /// Padded base64 on a line of its own reads as a name, and names go into `vault.yaml`.
    private static func isEncodedToken(name: Bytes, value: Bytes) -> Bool {
        let length = name.count + 1 + value.count
        guard value.isEmpty || value == [.equalsSign], length.isMultiple(of: 4) else { return false }
        let hasBothCases =
            name.contains(where: \.isASCIILowercase) && name.contains { $0.isASCIILetter && !$0.isASCIILowercase }
        let isLongAndMixed = length >= 16 && hasBothCases && name.contains(where: \.isASCIIDigit)
        return !value.isEmpty && hasBothCases || isLongAndMixed && !name.contains(UInt8(ascii: "_"))
    }

    private mutating func warn(_ statement: ComposeScanner.Statement, _ text: String) {
        let warning = "\(statement.place): \(text)"
        if lineWarnings.last != warning { lineWarnings.append(warning) }
    }
}
