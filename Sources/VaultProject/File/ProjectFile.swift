import VaultEnvironment
import VaultText

/// What a `vault.yaml` says. `$env` is still in it.
package struct ProjectFile: Sendable {
    package static let name = "vault.yaml"
    package static let limits = YAMLLimits(mebibytes: 1, depth: 16, aliases: 1000)
    package static let mostEnvironments = 256
    static let mostSelectors = 1000
    /// Each file needs a process of its own, which removes it afterwards.
    static let mostFiles = 256
    /// How many environments stand above one, through `extends`.
    static let mostBases = 8
    /// For the commands that go through several environments. A variable counts once for each that has it.
    package static let mostVariables = 200_000

    /// A selector, or a name in a list.
    package struct Item: Sendable {
        package let text: String
        package let place: Place
        /// The environment under which it stands. Nil at the top of the file.
        package let owner: String?
    }

    /// A line of `vars` or `files`.
    package struct Binding: Sendable {
        package let name: String
        package let text: String
        package let place: Place
        package let owner: String?
        package let isFile: Bool
    }

    /// The top of the file, or what one environment adds to it.
    package struct Section: Sendable {
        package var use: [Item] = []
        package var vars: [Binding] = []
        package var files: [Binding] = []
        package var require: [Item] = []
        package var omit: [Item] = []
        /// The lines that a later one of the same name replaced.
        var replaced: [Binding] = []

        package var bindings: [Binding] { vars + files }

        /// Lists grow, and a name that `other` binds or omits loses its earlier binding, in either map.
        func extended(by other: Section) -> Section {
            let omitted = Set(other.omit.map(\.text))
            let rebound = Set(other.bindings.map(\.name))
            var result = self
            if !rebound.isEmpty {
                result.replaced += bindings.filter { rebound.contains($0.name) }
                result.vars = vars.filter { !rebound.contains($0.name) } + other.vars
                result.files = files.filter { !rebound.contains($0.name) } + other.files
            }
            result.use += other.use
            result.require += other.require
            result.omit += other.omit
            guard !omitted.isEmpty else { return result }
            result.vars.removeAll { omitted.contains($0.name) }
            result.files.removeAll { omitted.contains($0.name) }
            result.require.removeAll { omitted.contains($0.text) }
            return result
        }
    }

    package let path: String
    var defaultName: String?
    var top = Section()
    /// The variables that only some environments are meant to have.
    var optional: [Item] = []
    var sections: [(name: String, section: Section)] = []
    /// What each environment extends.
    var bases: [String: Item] = [:]

    /// In the file's order.
    package var environmentNames: [String] { sections.map(\.name) }

    /// In the file's order. A file that names none has one, without a name.
    package var environments: [ProjectEnvironment] {
        get throws(ProjectError) {
            guard !sections.isEmpty else { return [environment(withLineage: [])] }
            return try environments(withNames: environmentNames)
        }
    }

    /// The environment of that name. Without a name: the default, or the only one.
    package func environment(named wanted: String?) throws(ProjectError) -> ProjectEnvironment {
        let known = environmentNames
        guard let name = wanted ?? defaultName else {
            guard known.count <= 1 else { throw .noEnvironmentChosen(path: path, known: known) }
            return environment(withLineage: known)
        }
        guard known.contains(name) else { throw .unknownEnvironment(path: path, wanted: name, known: known) }
        return environment(withLineage: lineage(of: name))
    }

    /// What `-e` gives: a name, a list with commas, or `all` unless an environment has that name. Each comes once.
    package func environments(listed text: String) throws(ProjectError) -> [ProjectEnvironment] {
        guard let names = try Self.names(listed: text, among: environmentNames, path: path) else {
            return try environments
        }
        return try environments(withNames: names)
    }

    /// Nil for all.
    static func names(listed text: String, among known: [String], path: String) throws(ProjectError) -> [String]? {
        if text == "all", !known.contains(text) { return nil }
        var names: [String] = []
        for part in text.split(separator: ",", omittingEmptySubsequences: false) {
            let name = String(part).trimmed
            guard known.contains(name) else { throw .unknownEnvironment(path: path, wanted: name, known: known) }
            if !names.contains(name) { names.append(name) }
        }
        return names
    }

    /// The environments that `name` extends, the farthest first, and then `name`. It is cut off past the limit.
    func lineage(of name: String) -> [String] {
        var names = [name]
        while names.count <= Self.mostBases + 1, let base = bases[names[0]] { names.insert(base.text, at: 0) }
        return names
    }

    /// The lines that stand under the environment itself or, for nil, at the top.
    package func ownSection(of name: String?) -> Section {
        guard let name else { return top }
        return sections.first { $0.name == name }?.section ?? Section()
    }

    func environments(withNames names: [String]) throws(ProjectError) -> [ProjectEnvironment] {
        let lineages = names.map(lineage)
        let size = { (section: Section) in section.vars.count + section.files.count + section.require.count }
        let total = lineages.joined().reduce(size(top) * names.count) { $0 + size(ownSection(of: $1)) }
        guard total <= Self.mostVariables else { throw .tooManyVariables(path: path) }
        return lineages.map(environment(withLineage:))
    }

    private func environment(withLineage lineage: [String]) -> ProjectEnvironment {
        ProjectEnvironment(lineage: lineage, section: lineage.reduce(top) { $0.extended(by: ownSection(of: $1)) })
    }

    /// A name becomes part of references and selectors, where `/`, `:` or `=` would change their meaning.
    package static func isEnvironmentName(_ name: String) -> Bool {
        name.utf8.first?.isASCIIAlphanumeric == true
            && name.utf8.allSatisfy { $0.isASCIIAlphanumeric || "_.-".utf8.contains($0) }
    }

    /// With direnv the variables reach a shell, so a pulled change could otherwise run code or name another vault.
    static func isReserved(_ name: String) -> Bool {
        VariableName.isReserved(name) || VariableName.isReservedByShells(name)
    }

    /// Whether a variable's name may hold the character. Compose allows these too.
    static func isInVariableName(_ scalar: Unicode.Scalar) -> Bool {
        guard scalar.isASCII else { return scalar.properties.isAlphabetic }
        let byte = UInt8(scalar.value)
        return byte.isASCIIAlphanumeric || "_.-[]".utf8.contains(byte)
    }
}
