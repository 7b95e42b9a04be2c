import VaultBroker
import VaultCore
import VaultText

/// The options of `add` and `set` that say where a sandbox may send a secret.
enum ServiceOptions {
    enum Change {
        case bind(ServiceBinding)
        case unbind

        func apply(to content: inout Content) throws(Failure) {
            guard case .bind(let binding) = self else {
                content[Field.serviceName] = nil
                return
            }
            guard content.kind == .secret, content["value"] != nil else {
                throw Failure(
                    .badInput, "--service is for an entry with a plain value",
                    hint: "A credential set needs none: a sandbox holds it to its own bucket.")
            }
            content[Field.serviceName] = Bytes(binding.text.utf8)
        }
    }

    static var service: Option {
        Option("service", value: "NAME|URL|none", "Where a sandbox may send it: a URL, or one of \(names)")
    }
    static var urlVariable: Option { Option("url-var", value: "VAR", "The variable from which clients take that URL") }
    static var header: Option {
        Option("header", value: "HEADER", "The header that carries it (default: 'Authorization: Bearer')")
    }
    static var options: [Option] { [service, urlVariable, header] }

    private static var names: String { KnownService.allCases.map(\.rawValue).joined(separator: ", ") }

    static func change(in arguments: Arguments) throws(Failure) -> Change? {
        let given = try arguments.text(service)
        guard let given, given != "none" else {
            if let stray = [urlVariable, header].first(where: arguments.has) {
                throw arguments.usage("--\(stray.name) needs --service NAME|URL")
            }
            return given == nil ? nil : .unbind
        }
        let (variable, headerText) = (try arguments.text(urlVariable), try arguments.text(header))
        do { return .bind(try ServiceBinding(service: given, urlVariable: variable, header: headerText)) } catch {
            throw arguments.usage(message(for: error))
        }
    }

    private static func message(for fault: ServiceBinding.Fault) -> String {
        switch fault {
        case .unknownService: "--service takes a URL that starts with https://, none, or one of \(names)"
        case .malformedURL: "a service's URL is a host, a port and a plain path, with no login, query or .."
        case .unencrypted: "a service's URL must be https, unless it is on loopback"
        case .noURLVariable: "--service URL needs --url-var, the variable from which the client takes that URL"
        case .badURLVariable: "--url-var takes the name of a variable, and none that decides what code runs"
        case .badHeader: "--header takes a name such as X-Api-Key, or a name and a word such as 'Authorization: token'"
        }
    }
}
