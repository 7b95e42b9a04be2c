import VaultCore
import VaultEnvironment
import VaultMigration

extension Store {
    /// Covers both vaults, since a shared entry that is hidden here still serves everyone else.
    package func audit(maximumAge: Int?, progress: (Int) -> Void) throws -> Audit {
        var audit = Audit(exposure: exposure, now: setup.now(), maximumAge: maximumAge)
        var count = 0
        for scope in [Scope.shared, .local] {
            try forEach(in: scope) { entry, _ in
                audit.examine(try entry.decoded(), in: scope)
                count += 1
                progress(count)
            }
            try copy(scope).current()?.forEach(prefix: "") {
                if $0.status == .removed { audit.examine(removed: try $0.decoded(), in: scope) }
            }
        }
        return audit
    }

    /// The `vault://` references in an env file that `run` could not resolve. No passphrase is asked for.
    package func unresolvedReferences(in file: DotEnv, named path: String) throws -> [Finding] {
        var findings: [Finding] = []
        for variable in file.variables {
            let place = "\(path):\(variable.line)"
            let value: ComposedValue
            do { value = try ComposedValue(variable.value) } catch { throw PlacedError(error, at: place) }
            for reference in value.references {
                do { try requireValue(at: reference) } catch let error as VaultError {
                    switch error {
                    case .noEntry, .noField, .outsideGrants, .inConflict, .ambiguousReference, .invalid, .pastLimit:
                        findings.append(Finding(rule: .unresolved, name: reference, detail: "\(place): \(error)"))
                    default: throw error
                    }
                }
            }
        }
        return findings
    }

    private func requireValue(at reference: String) throws {
        let target = try target(of: reference)
        guard let content = try find(target.name)?.entry.current() else { throw VaultError.noEntry(target.name) }
        let field = target.field ?? "value"
        guard content.provides(field) else { throw VaultError.noField(field, in: target.name) }
    }
}
