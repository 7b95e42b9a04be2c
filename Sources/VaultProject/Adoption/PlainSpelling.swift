import VaultEnvironment
import VaultMigration
import VaultText

/// How `vault.yaml` writes the variables of one environment.
struct PlainSpelling {
    private static let deepest = 64

    let files: EnvironmentFiles
    /// The entry of each variable that is in the vault.
    let references: [String: String]
    /// The names that the user wants in `vault.yaml`.
    let plain: Set<String>

    func text(for variable: DotEnv.Assignment) throws(ProjectError) -> String {
        if let reference = references[variable.name] { return ReferenceURL.scheme + reference }
        guard plain.contains(variable.name) else { return String(decoding: variable.value, as: UTF8.self) }
        guard variable.value.firstRange(of: ReferenceURL.scheme.utf8) == nil else {
            throw .cannotBePlain(name: variable.name, reason: "it holds vault://, which would be read as a reference")
        }
        return try text(of: variable, in: variable.name, depth: 0)
    }

    /// What comes from a stored variable stays a reference. What comes from one in `vault.yaml` is written out.
    private func text(of assignment: DotEnv.Assignment, in name: String, depth: Int) throws(ProjectError) -> String {
        guard depth <= Self.deepest else {
            throw .cannotBePlain(name: name, reason: "its references go more than \(Self.deepest) levels deep")
        }
        var result = ""
        var rest = assignment.value[...]
        for fill in assignment.fills {
            result += String(decoding: rest[..<fill.range.lowerBound], as: UTF8.self)
            rest = rest[fill.range.upperBound...]
            guard let used = fill.assignment.map({ files.assignments[$0] }) else {
                throw .cannotBePlain(name: name, reason: "it takes \(fill.name) from this shell")
            }
            if files.variable(used.name)?.value == used.value, let reference = references[used.name] {
                result += "{{ \(ReferenceURL.scheme + reference)\(try filter(for: fill, of: assignment, in: name)) }}"
            } else if plain.contains(used.name) || Sensitivity(name: used.name, value: used.value) == .harmless {
                result += try text(of: used, in: name, depth: depth + 1)
            } else {
                throw .cannotBePlain(name: name, reason: "it keeps a value of \(used.name) that a later line overrides")
            }
        }
        return result + String(decoding: rest, as: UTF8.self)
    }

    /// A password or a query's value in a URL gets `| url`, so that a later value with a `/` or `&` cannot break it.
    private func filter(
        for fill: DotEnv.Fill, of assignment: DotEnv.Assignment, in name: String
    ) throws(ProjectError) -> String {
        let part = Bytes(assignment.value[fill.range])
        let before = assignment.value[..<fill.range.lowerBound]
        let masked = Bytes(before) + "x".utf8 + assignment.value[fill.range.upperBound...]
        let isPassword = URLText.passwordRange(in: masked)?.contains(before.count) == true
        guard !isPassword || !URLText.mustEncode(password: part) else {
            throw .cannotBePlain(name: name, reason: "the password from \(fill.name) would have to be encoded in it")
        }
        let isInQuery =
            before.last == .equalsSign && before.contains(UInt8(ascii: "?")) && before.firstRange(of: "://".utf8) != nil
        return (isPassword || isInQuery) && Bytes(PercentEncoding.encode(part).utf8) == part ? " | url" : ""
    }
}
