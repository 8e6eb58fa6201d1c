package mta

import (
	"context"
	"os"
	"slices"
	"strings"
)

// Service is a line of Postfix's master.cf that master_service_disable leaves on.
type Service struct {
	// Instance is the configuration folder, or empty for the instance that commands find by themselves.
	Instance            string
	Name, Type, Command string
	Chrooted            bool
	// Overrides are its -o options, as they are written.
	Overrides map[string]string
	// Settings are those of main.cf with the overrides, and with each $name expanded.
	Settings map[string]string
	// MilterMaps are the tables of smtpd_milter_maps.
	MilterMaps []Table
	// ContentChecks are those of a cleanup service's header_checks, body_checks and the like.
	ContentChecks []Table
}

// ID is the name that postconf -P takes.
func (s Service) ID() string { return s.Name + "/" + s.Type }

func (p *postfix) allServices(ctx context.Context) ([]Service, error) {
	main, err := p.parameters(ctx, "", "-x")
	if err != nil {
		return nil, err
	}
	services, err := p.services(ctx, "", main)
	if err != nil || os.Getenv("MAIL_CONFIG") != "" {
		return services, err
	}
	for _, instance := range SplitList(main["multi_instance_directories"]) {
		if main, err = p.parameters(ctx, instance, "-x"); err != nil {
			return nil, err
		}
		if !strings.EqualFold(main["multi_instance_enable"], "yes") {
			continue
		}
		more, err := p.services(ctx, instance, main)
		if err != nil {
			return nil, err
		}
		services = append(services, more...)
	}
	return services, nil
}

func (p *postfix) services(ctx context.Context, instance string, main map[string]string) (services []Service, err error) {
	master, err := p.tool(ctx, "postconf", instance, "-M")
	if err != nil {
		return nil, err
	}
	options, err := p.parameters(ctx, instance, "-P")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(master) {
		s, ok := parseService(line, main, options)
		if !ok || isDisabled(s, main["master_service_disable"]) {
			continue
		}
		s.Instance = instance
		if err := p.expand(ctx, &s); err != nil {
			return nil, err
		}
		services = append(services, s)
	}
	return services, nil
}

func parseService(line string, main, options map[string]string) (s Service, ok bool) {
	fields := strings.Fields(line)
	if len(fields) < 8 {
		return s, false
	}
	s = Service{Name: fields[0], Type: fields[1], Command: fields[7], Overrides: map[string]string{}, Settings: main}
	s.Chrooted = fields[4] == "y" || fields[4] == "-" && main["compatibility_level"] == "0"
	for key, value := range options {
		if name, own := strings.CutPrefix(key, s.ID()+"/"); own {
			s.Overrides[name] = value
		}
	}
	return s, true
}

// isDisabled goes by the first pattern that matches.
func isDisabled(s Service, patterns string) bool {
	for _, pattern := range SplitList(patterns) {
		name, spared := strings.CutPrefix(pattern, "!")
		if strings.EqualFold(name, s.Type) || strings.EqualFold(name, s.ID()) {
			return !spared
		}
	}
	return false
}

// expand leaves the work to postconf, since an override also changes the
// settings that refer to it. Only the services that take mail in are worth that.
func (p *postfix) expand(ctx context.Context, s *Service) (err error) {
	if len(s.Overrides) > 0 && slices.Contains([]string{"smtpd", "qmqpd", "pickup", "cleanup"}, s.Command) {
		arguments := []string{"-x"}
		for name, value := range s.Overrides {
			arguments = append(arguments, "-o", name+"="+value)
		}
		if s.Settings, err = p.parameters(ctx, s.Instance, arguments...); err != nil {
			return err
		}
	}
	switch s.Command {
	case "smtpd":
		s.MilterMaps = p.readTables(ctx, s, "smtpd_milter_maps")
	case "cleanup":
		s.ContentChecks = p.readTables(ctx, s, "header_checks", "mime_header_checks", "nested_header_checks", "body_checks")
	}
	return nil
}

// parameters reads the name = value lines that postconf prints.
func (p *postfix) parameters(ctx context.Context, instance string, arguments ...string) (map[string]string, error) {
	text, err := p.tool(ctx, "postconf", instance, arguments...)
	values := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(line, "=")
		values[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return values, err
}

func (p *postfix) tool(ctx context.Context, name, instance string, arguments ...string) (string, error) {
	command := []string{p.program(name)}
	if instance != "" {
		command = append(command, "-c", instance)
	}
	return output(ctx, nil, append(command, arguments...)...)
}

// SplitList splits a Postfix list at the commas and white space outside braces.
func SplitList(list string) (items []string) {
	start, depth := 0, 0
	for i, r := range list + " " {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case depth <= 0 && strings.ContainsRune(", \t\r\n", r):
			if i > start {
				items = append(items, list[start:i])
			}
			start = i + 1
		}
	}
	return items
}

// Unbrace takes the braces off an item of a list, if it has them.
func Unbrace(item string) string {
	if strings.HasPrefix(item, "{") && strings.HasSuffix(item, "}") {
		return strings.TrimSpace(item[1 : len(item)-1])
	}
	return item
}
