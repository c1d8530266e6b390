# Translation memory, en to pt-BR. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: Liquidação de verão
  Our lowest prices of the season, online and in store.: Os menores preços da estação, no site e nas lojas.
  Save <g id="1">30%</g> on all summer clothing until Sunday.: Economize <g id="1">30%</g> em toda a moda de verão até domingo.
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: Camisas de linho, vestidos leves e sandálias também participam. O desconto é aplicado no pagamento.
  Delivery is free on orders over €50.: O frete é grátis em pedidos acima de € 50.
  '<g id="1">Find your nearest store</g>': '<g id="1">Encontre a loja mais próxima</g>'
  New arrivals: Novidades
  Fresh colours for the last warm evenings.: Cores novas para as últimas noites quentes.
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 'Conheça a coleção <g id="1">Harbour</g>: algodão macio, feito para durar anos.'
  Striped cotton jumper: Suéter listrado de algodão
  Canvas jacket with deep pockets: Jaqueta de lona com bolsos fundos
  Back to school: Volta às aulas
  Bags and bottles that last the whole school year.: Mochilas e garrafas que duram o ano letivo inteiro.
  Item: Produto
  Price: Preço
  Backpack: Mochila
  €39.90 each: € 39,90 cada
  Water bottle: Garrafa de água
  €12.50 each: € 12,50 cada
  Every backpack comes with a 5-year guarantee.: Toda mochila tem 5 anos de garantia.
  Free returns: Devolução grátis
  Changed your mind? Send it back at no cost.: Mudou de ideia? Devolva sem pagar nada.
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Você tem 60 dias para devolver qualquer compra feita na Wrenmoor. Os itens em promoção devem estar sem uso e com as etiquetas.
  Join the Wrenmoor Club: Entre para o Clube Wrenmoor
  It is free to join, and the rewards start today.: A adesão é gratuita e as vantagens começam hoje.
  '<g id="1">10% off</g> your first order': '<g id="1">10% de desconto</g> no seu primeiro pedido'
  Early access to every sale: Acesso antecipado a todas as promoções
  '<g id="1">Become a member</g> in under a minute.': '<g id="1">Faça seu cadastro</g> em menos de um minuto.'
  Ready for rain: Pode chover
  Light jackets that keep the weather out.: Jaquetas leves que protegem do mau tempo.
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: A jaqueta StormShell pesa só 280 gramas e cabe dobrada no próprio bolso.
  Now <g id="1">€89</g> instead of €129.: De € 129 por <g id="1">€ 89</g>.
  Repair &amp; rewear: Conserte e use de novo
  Good clothes deserve a second life.: Roupa boa merece uma segunda vida.
  Bring us a broken zip or a torn seam, and we will mend it for free.: Traga um zíper quebrado ou uma costura aberta, e nós consertamos de graça.
  Trade in an old jacket and get a €15 gift card.: Entregue uma jaqueta usada e ganhe um cartão-presente de € 15.
  One more weekend outdoors: Mais um fim de semana ao ar livre
  Everything you need for a night under the stars.: Tudo o que você precisa para uma noite sob as estrelas.
  Get 25% off tents and sleeping bags.: Ganhe 25% de desconto em barracas e sacos de dormir.
  The complete family set costs €1,299.50, delivery included.: O kit completo para a família custa € 1.299,50, com frete incluso.
  Not sure what to pack? Read our <g id="1">camping guide</g>.: Não sabe o que levar? Leia o nosso <g id="1">guia de acampamento</g>.
  Late-night shopping: Noite de compras
  An evening of music, drinks and special offers.: Uma noite de música, bebidas e ofertas especiais.
  Our stores stay open until 9 pm on 28 August.: No dia 28 de agosto, nossas lojas ficam abertas até as 21h.
  The first 100 visitors receive a gift card.: Os 100 primeiros visitantes ganham um cartão-presente.
  A first look at autumn: Uma prévia do outono
  Warm layers for cooler mornings.: Camadas quentinhas para as manhãs mais frias.
  Members save <g id="1">20%</g> on all knitwear this week.: Nesta semana, os membros economizam <g id="1">20%</g> em todo o tricô.
  Boots made for the hills: Botas feitas para a trilha
  Waterproof leather, comfortable from the first step.: Couro impermeável, confortável desde o primeiro passo.
  Our walking boots start at €119.: Nossas botas de trilha custam a partir de € 119.
