import VaultBroker
import VaultCore
import VaultCrypto
import VaultEnvironment
import VaultRemote
import VaultSystem
import VaultText

/// What the command is given in place of the selected variables, and what the broker is given to honour that.
package struct Provisions {
    /// Inside the sandbox, where its own files lie.
    static let folder = "/run/vault"

    package private(set) var plan: BrokerPlan
    package private(set) var list = VariableList()
    /// The secrets that the command does not get.
    package private(set) var leftOut: [String] = []
    package private(set) var warnings: [String] = []
    /// The secrets that it gets as they are.
    package private(set) var passedSecrets: [Bytes] = []
    var files: [(path: String, content: Bytes)] = []
    /// Unix sockets that lead where a port does.
    var sockets: [(path: String, port: UInt16)] = []
    private let options: SandboxOptions

    /// `files` are the variables that are to hold the path of a file with their value.
    package init(
        _ variables: [Variable], files: [Variable], inherited: Variables, options: SandboxOptions
    ) throws {
        self.options = options
        plan = BrokerPlan(rules: options.rules)
        let selected = Set((variables + files).map(\.name))
        for item in options.admitted(of: inherited) {
            let name = String(decoding: item.prefix { $0 != .equalsSign }, as: UTF8.self)
            guard !selected.contains(name) else { continue }
            give(name, Bytes(item.drop { $0 != .equalsSign }.dropFirst()))
        }
        for name in options.passed where !selected.contains(name) && !inherited.isSet(name) {
            warnings.append("a variable that --pass names is neither selected nor set")
        }
        var sets: [(entry: NamedContent, variables: [Variable])] = []
        for variable in variables where !files.contains(where: { $0.name == variable.name }) {
            if let entry = variable.source, entry.content.kind != .secret {
                if !sets.contains(where: { $0.entry.name == entry.name }) { sets.append((entry, [])) }
                if let index = sets.firstIndex(where: { $0.entry.name == entry.name }) {
                    sets[index].variables.append(variable)
                }
            } else if let standIn = standIn(for: variable) {
                give(variable.name, standIn)
            } else {
                giveUnlessSecret(variable)
            }
        }
        for set in sets { offer(set.entry, as: set.variables) }
        for file in files { give(file: file) }
        try steerClients()
        try list.checkFitForEnvironment()
    }

    func value(of name: String) -> Bytes? { list.variables.first { $0.name == name }?.value }

    private mutating func give(_ name: String, _ value: Bytes) {
        list.assign([Variable(name, value, origin: name, isSecret: false)])
    }

    mutating func give(_ name: String, _ text: String) { give(name, Bytes(text.utf8)) }

    private mutating func giveUnlessSecret(_ variable: Variable) {
        guard !variable.isSecret || options.passed.contains(variable.name) else { return leftOut.append(variable.name) }
        passedSecrets += variable.secrets
        list.assign([variable])
    }

    private mutating func give(file: Variable) {
        var content = file.value ?? []
        if let standIn = standIn(for: file) {
            content = Bytes(standIn.utf8)
        } else {
            guard !file.isSecret || options.passed.contains(file.name) else { return leftOut.append(file.name) }
            passedSecrets += file.secrets
        }
        let path = "\(Self.folder)/files/\(file.name)/\(Path.anonymousName(like: file.origin))"
        files.append((path, content))
        give(file.name, path)
    }

    private mutating func standIn(for variable: Variable) -> String? {
        guard let entry = variable.source, let text = entry.content.text(Field.serviceName),
            let secret = entry.content["value"],
            variable.value == secret, !options.passed.contains(variable.name)
        else { return nil }
        let name = entry.name.text
        if let earlier = plan.services.first(where: { $0.entry == name }) { return earlier.standIn }
        guard let binding = try? ServiceBinding(text: text) else {
            warnings.append("the service of '\(name)' cannot be read; set it again with --service")
            return nil
        }
        let shared = plan.services.first { $0.binding.endpoint == binding.endpoint }?.port
        let standIn = "vault_stand_in_" + Hex.encode(Random.bytes(16))
        guard
            let grant = ServiceGrant(
                entry: name, binding: binding, secret: secret, standIn: standIn, port: shared ?? plan.unusedPort)
        else {
            warnings.append("'\(name)' cannot be sent in a header: that takes one line of 6 to 16,384 ASCII characters")
            return nil
        }
        plan.services.append(grant)
        return standIn
    }

    private mutating func offer(_ entry: NamedContent, as variables: [Variable]) {
        guard let set = CredentialSet(entry.content) else { return }
        let keys = [Bytes(set.accessKeyId.utf8), set.secretAccessKey, set.sessionToken.map { Bytes($0.utf8) }]
        let secretKeys = variables.filter { $0.value == set.secretAccessKey }
        // The real secret is of no use without the rest of its set.
        let isPassed = secretKeys.contains { options.passed.contains($0.name) }
        let grant = isPassed || secretKeys.isEmpty ? nil : grant(for: set, named: entry.name.text)
        for variable in variables {
            let key = variable.value.flatMap { keys.firstIndex(of: $0) }
            if key != nil, isPassed {
                passedSecrets += variable.secrets
                list.assign([variable])
            } else if let grant, let key {
                // The broker adds the session token itself.
                if key < 2 { give(variable.name, key == 0 ? grant.standInID : grant.standInSecret) }
            } else if let grant, Self.isEndpoint(variable, of: set) {
                give(variable.name, grant.insideURL)
            } else {
                giveUnlessSecret(variable)
            }
        }
    }

    private mutating func grant(for set: CredentialSet, named name: String) -> BucketGrant? {
        do {
            let grant = try BucketGrant(
                entry: name, set: set, scope: options.scope, prefixes: options.prefixes, expiry: options.expiry,
                standInID: "VAULT" + Hex.encode(Random.bytes(14)).uppercased().dropLast(),
                standInSecret: Hex.encode(Random.bytes(32)), port: plan.unusedPort)
            plan.buckets.append(grant)
            return grant
        } catch {
            warnings.append("the broker cannot sign for '\(name)': \(error)")
            return nil
        }
    }

    /// A set that means AWS itself has no endpoint, and clears these variables.
    private static func isEndpoint(_ variable: Variable, of set: CredentialSet) -> Bool {
        let isNamedSo = ["ENDPOINT", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"].contains(where: variable.name.hasSuffix)
        return isNamedSo || (variable.value != nil && variable.value == set.content.value(of: "endpoint"))
    }
}
